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

/// These return the /proc folders of processes. `descendants_of` includes the ancestor itself. A sandbox's first
/// process adopts orphans, so every process in the sandbox is its descendant.
std::vector<std::filesystem::path> processes_in(const std::filesystem::path& folder);
std::vector<std::filesystem::path> processes_of_session(pid_t session);
std::vector<std::filesystem::path> descendants_of(pid_t ancestor);

/// The threads and memory of those processes. The bytes are a quick upper bound as long as that is within `allowance`.
/// Otherwise they are counted exactly: shared pages count once, and file-backed pages not at all.
Usage usage_of(const std::vector<std::filesystem::path>& folders, std::uint64_t allowance);

}  // namespace seedjudge::sandbox
