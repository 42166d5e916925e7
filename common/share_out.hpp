#pragma once

#include <algorithm>
#include <atomic>

#include "common/threads.hpp"

namespace seedjudge {

/// Calls task(worker, 0) to task(worker, count - 1). No two calls with one `worker`, which is below `workers`, run at
/// once, so they can share scratch space.
template <class Task>
void share_out(ThreadPool& threads, std::size_t workers, std::size_t count, const Task& task) {
  std::atomic<std::size_t> next = 0;
  threads.run(std::min(workers, count), [&](std::size_t worker) {
    for (std::size_t item = next++; item < count; item = next++) task(worker, item);
  });
}

/// With a worker for each thread.
template <class Task>
void share_out(ThreadPool& threads, std::size_t count, const Task& task) {
  share_out(threads, threads.size(), count, task);
}

}  // namespace seedjudge
