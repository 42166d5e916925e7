#include "contest/referee/server_clock.hpp"

#include <ctime>
#include <utility>

namespace seedjudge::contest {
namespace {

constexpr std::chrono::milliseconds between_readings{20};
constexpr std::chrono::milliseconds shortest_pause{200};

/// The standard's steady clock would stop while the machine sleeps.
Duration time_since_boot() {
  timespec time{};
  clock_gettime(CLOCK_BOOTTIME, &time);
  return std::chrono::seconds{time.tv_sec} + std::chrono::floor<Duration>(std::chrono::nanoseconds{time.tv_nsec});
}

}  // namespace

ServerClock::ServerClock() : latest_{time_since_boot()} {
  watcher_ = std::jthread{[this](const std::stop_token& stop) {
    for (; !stop.stop_requested(); std::this_thread::sleep_for(between_readings)) {
      const std::lock_guard lock{mutex_};
      note_life();
    }
  }};
}

Duration ServerClock::note_life() {
  const Duration now = time_since_boot();
  if (now - latest_ > shortest_pause) untold_pause_ = Pause{untold_pause_ ? untold_pause_->from : latest_, now};
  return latest_ = now;
}

ClockReading ServerClock::read() {
  const std::lock_guard lock{mutex_};
  const Duration steady = note_life();
  return {current_instant(), steady, std::exchange(untold_pause_, {})};
}

}  // namespace seedjudge::contest
