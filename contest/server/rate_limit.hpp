#pragma once

#include <algorithm>
#include <chrono>
#include <map>
#include <mutex>
#include <string>

namespace seedjudge::contest {

/// Limits each client's requests per second, and allows a burst of ten seconds' worth.
class RateLimit {
 public:
  using Time = std::chrono::steady_clock::time_point;

  explicit RateLimit(std::int64_t per_second) : cost_{std::chrono::nanoseconds{std::chrono::seconds{1}} / per_second} {}

  bool admits(const std::string& client, Time now) {
    const std::lock_guard lock{mutex_};
    if (now > next_sweep_) {
      std::erase_if(paid_up_at_, [&](const auto& entry) { return entry.second <= now; });
      next_sweep_ = now + burst;
    }
    Time& paid_up_at = paid_up_at_[client];
    const Time later = std::max(paid_up_at, now) + cost_;
    if (later > now + burst) return false;
    paid_up_at = later;
    return true;
  }

 private:
  static constexpr std::chrono::seconds burst{10};

  std::chrono::nanoseconds cost_;
  std::mutex mutex_;
  std::map<std::string, Time> paid_up_at_;
  Time next_sweep_;
};

}  // namespace seedjudge::contest
