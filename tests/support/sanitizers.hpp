#pragma once

#include <gtest/gtest.h>

#include "common/system/compiler.hpp"

namespace seedjudge::test {

#if SEEDJUDGE_ADDRESS_SANITIZER || SEEDJUDGE_THREAD_SANITIZER
inline constexpr bool sanitized = true;
#else
inline constexpr bool sanitized = false;
#endif

/// The commonest reasons to skip.
inline constexpr const char* memory_cap = "a sanitizer reserves more memory than the cap allows";
inline constexpr const char* too_slow = "too slow under a sanitizer; smaller cases run the same code";

}  // namespace seedjudge::test

#define SKIP_UNDER_SANITIZERS(why) \
  if (::seedjudge::test::sanitized) GTEST_SKIP() << (why)
