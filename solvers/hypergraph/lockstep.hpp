#pragma once

#include <atomic>
#include <thread>

#include "common/system/threads.hpp"

namespace seedjudge::hypergraph {

/// Runs work(phase, task) for all tasks of one phase, then between(phase) on one thread, and so on for each phase.
/// Phases last microseconds, so waiting threads spin. None waits for a thread that has not joined, so the pool may be
/// busy with other work. An exception ends all phases.
template <class Work, class Between>
void in_lockstep(ThreadPool& threads, std::size_t phases, std::size_t tasks, const Work& work, const Between& between) {
  const std::size_t all = phases * tasks;
  alignas(64) std::atomic<std::size_t> begun = 0;
  alignas(64) std::atomic<std::size_t> ended = 0;
  alignas(64) std::atomic<std::size_t> released = tasks;
  const auto take_part = [&] {
    constexpr unsigned patient_spins = 2048;
    unsigned spins = 0;
    for (std::size_t next = begun; next < all; next = begun) {
      if (next >= released) {
        if (++spins > patient_spins) std::this_thread::yield();
      } else if (begun.compare_exchange_weak(next, next + 1)) {
        spins = 0;
        work(next / tasks, next % tasks);
        if (++ended % tasks != 0) continue;
        between(next / tasks);
        released += tasks;
      }
    }
  };
  threads.run(std::min<std::size_t>(threads.size(), tasks), [&](std::size_t) {
    try {
      take_part();
    } catch (...) {
      begun = all;
      throw;
    }
  });
}

}  // namespace seedjudge::hypergraph
