#pragma once

#include <atomic>

#include "common/threads.hpp"

namespace seedjudge::kronecker {

/// Calls task(worker, 0) to task(worker, count - 1). No two calls with one `worker`, which is below `threads.size()`,
/// run at once, so they can share scratch space.
template <class Task>
void share_out(ThreadPool& threads, std::size_t count, const Task& task) {
  std::atomic<std::size_t> next = 0;
  threads.run(std::min<std::size_t>(threads.size(), count), [&](std::size_t worker) {
    for (std::size_t item = next++; item < count; item = next++) task(worker, item);
  });
}

}  // namespace seedjudge::kronecker
