#pragma once

#include <cstdint>
#include <optional>

#include "common/device.hpp"
#include "common/progress.hpp"
#include "common/recount.hpp"
#include "common/threads.hpp"

namespace seedjudge {

/// What a piece of work may use. None of it may change an instance, a hash or the verdict on a right solution.
struct Context {
  ThreadPool& threads;
  Device device = Device::cpu;
  Progress& progress = Progress::silent();
  Recount recount;
};

}  // namespace seedjudge
