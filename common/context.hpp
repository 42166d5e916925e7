#pragma once

#include "common/device.hpp"
#include "common/progress.hpp"
#include "common/threads.hpp"

namespace seedjudge {

/// What a piece of work may use. None of it may change an instance, a hash or a verdict.
struct Context {
  ThreadPool& threads;
  Device device = Device::cpu;
  Progress& progress = Progress::silent();
};

}  // namespace seedjudge
