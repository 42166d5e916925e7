#pragma once

#include <functional>
#include <mutex>
#include <optional>
#include <thread>

#include "contest/rules/instant.hpp"

namespace seedjudge::contest {

/// A period in which the process did not run, by the steady clock.
struct Pause {
  Duration from;
  Duration to;
};

struct ClockReading {
  Instant wall;                ///< It may step either way.
  Duration steady;             ///< It never steps, and runs on while the machine sleeps.
  std::optional<Pause> pause;  ///< Any pause since the previous reading.
};
using Clock = std::function<ClockReading()>;

/// The machine's clocks. A thread reads them all the time, so a long gap between two readings shows that the process
/// was stopped, swapped out or suspended.
class ServerClock {
 public:
  ServerClock();

  ClockReading read();

 private:
  /// Records that the process is running, and returns the steady time. The caller holds the lock.
  Duration note_life();

  std::mutex mutex_;
  Duration latest_;
  std::optional<Pause> untold_pause_;
  std::jthread watcher_;
};

}  // namespace seedjudge::contest
