#pragma once

#include <sys/types.h>

#include <cstdint>
#include <filesystem>
#include <vector>

namespace seedjudge::sandbox {

struct Usage {
  std::uint64_t threads = 0;
  std::uint64_t bytes = 0;
};

/// These give the folders in /proc that stand for processes. A sandbox's first process adopts its orphans, so all
/// that run in it are its descendants, among which it is counted itself.
std::vector<std::filesystem::path> processes_in(const std::filesystem::path& folder);
std::vector<std::filesystem::path> processes_of_session(pid_t session);
std::vector<std::filesystem::path> descendants_of(pid_t ancestor);

/// What those processes use. Up to `allowance` the bytes are a quick upper bound. Past it they are worked out: shared
/// pages count once, and files that are only mapped not at all.
Usage usage_of(const std::vector<std::filesystem::path>& folders, std::uint64_t allowance);

}  // namespace seedjudge::sandbox
