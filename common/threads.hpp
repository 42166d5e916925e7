#pragma once

#include <algorithm>
#include <cstddef>
#include <functional>
#include <memory>

#include "common/arithmetic.hpp"

namespace seedjudge {

/// The number of cores this process may run on.
unsigned available_cores();

/// Threads that share out numbered tasks. Tasks run in any order, so a result repeats across thread counts when each
/// task's output depends on its number alone.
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

}  // namespace seedjudge
