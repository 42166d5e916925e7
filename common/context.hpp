#pragma once

#include <cstdint>
#include <optional>

#include "common/device.hpp"
#include "common/progress.hpp"
#include "common/threads.hpp"

namespace seedjudge {

inline constexpr std::uint64_t recount_all = UINT64_MAX;

/// What a piece of work may use. None of it may change an instance, a hash or the verdict on a right solution.
struct Context {
  ThreadPool& threads;
  Device device = Device::cpu;
  Progress& progress = Progress::silent();
  /// How many units of a solution a sampling verifier recomputes, if not as many as it would choose.
  std::optional<std::uint64_t> recount;
};

}  // namespace seedjudge
