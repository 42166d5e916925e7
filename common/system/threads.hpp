#pragma once

#include <algorithm>
#include <atomic>
#include <cstddef>
#include <functional>
#include <memory>

#include "common/system/compiler.hpp"

namespace seedjudge {

/// The number of cores this process may run on.
unsigned available_cores();

/// Threads that run numbered tasks. Tasks run in any order, so a result is the same for every thread count if each
/// task's output depends only on its number.
class ThreadPool {
 public:
  /// `threads` counts the calling thread, which works too.
  explicit ThreadPool(unsigned threads);
  ~ThreadPool();
  ThreadPool(const ThreadPool&) = delete;
  ThreadPool& operator=(const ThreadPool&) = delete;

  [[nodiscard]] unsigned size() const { return size_; }

  /// Calls task(0) to task(count - 1) and waits for them. A task may call `run` in turn; idle threads then help it.
  /// If a task throws, those not yet begun are dropped and the exception reaches the caller.
  void run(std::size_t count, const std::function<void(std::size_t)>& task);

  /// Calls body(begin, end) on consecutive ranges of `grain` items that cover 0..count-1.
  template <class Body>
  void run_ranges(std::size_t count, std::size_t grain, const Body& body) {
    run(divide_up(count, grain), [&](std::size_t range) { body(range * grain, std::min(count, (range + 1) * grain)); });
  }

 private:
  class Workers;
  unsigned size_;
  std::unique_ptr<Workers> workers_;
};

/// Calls task(worker, 0) to task(worker, count - 1), where `worker` is less than `workers`. Calls with the same
/// `worker` never overlap, so they can share scratch space.
template <class Task>
void share_out(ThreadPool& threads, std::size_t workers, std::size_t count, const Task& task) {
  std::atomic<std::size_t> next = 0;
  threads.run(std::min(workers, count), [&](std::size_t worker) {
    for (std::size_t item = next++; item < count; item = next++) task(worker, item);
  });
}

/// The same, with one worker for each thread.
template <class Task>
void share_out(ThreadPool& threads, std::size_t count, const Task& task) {
  share_out(threads, threads.size(), count, task);
}

}  // namespace seedjudge
