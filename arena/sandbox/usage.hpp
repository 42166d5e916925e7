#pragma once

#include <sys/types.h>

#include <cstdint>
#include <filesystem>
#include <optional>

namespace seedjudge::sandbox {

struct Usage {
  std::uint64_t threads = 0;
  std::uint64_t bytes = 0;
};

/// What the processes listed in a /proc folder use, or only those of one session. Up to `allowance` the bytes are a
/// quick upper bound. Past it they are worked out: shared pages count once, and files that are only mapped not at all.
Usage usage_of(const std::filesystem::path& proc, std::optional<pid_t> session, std::uint64_t allowance);

}  // namespace seedjudge::sandbox
