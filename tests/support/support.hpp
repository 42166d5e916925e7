#pragma once

#include <gtest/gtest.h>

#include <cstdlib>
#include <filesystem>

#include "common/context.hpp"

// Tests run in the root of the checkout.
namespace seedjudge::test {

/// A third-party file that the repository does not hold. SEEDJUDGE_DATA names the folder to look in.
inline std::filesystem::path external_data(const std::filesystem::path& name) {
  const char* folder = std::getenv("SEEDJUDGE_DATA");
  return std::filesystem::path{folder != nullptr ? folder : "../shared"} / name;
}

}  // namespace seedjudge::test

#define SKIP_WITHOUT_GPU() \
  if (const auto why = ::seedjudge::why_no_gpu()) GTEST_SKIP() << "no GPU: " << *why

#define SKIP_WITHOUT_FILE(path) \
  if (!std::filesystem::exists(path)) GTEST_SKIP() << (path) << " is absent"
