#pragma once

#include <chrono>
#include <string>
#include <type_traits>
#include <utility>
#include <vector>

namespace seedjudge {

using Seconds = std::chrono::duration<double>;

/// Wall time since construction.
class Stopwatch {
 public:
  [[nodiscard]] Seconds elapsed() const { return std::chrono::steady_clock::now() - start_; }

 private:
  std::chrono::steady_clock::time_point start_ = std::chrono::steady_clock::now();
};

/// The wall time of each step of a job, in the order they ran.
struct Timings {
  std::vector<std::pair<std::string, Seconds>> steps;

  /// Zero if there was no such step.
  [[nodiscard]] Seconds of(std::string_view step) const {
    for (const auto& [name, time] : steps)
      if (name == step) return time;
    return {};
  }

  /// Runs `work` and returns its result.
  template <class Work>
  auto measure(std::string step, Work work) {
    const Stopwatch stopwatch{};
    if constexpr (std::is_void_v<std::invoke_result_t<Work>>) {
      work();
      steps.emplace_back(std::move(step), stopwatch.elapsed());
    } else {
      auto result = work();
      steps.emplace_back(std::move(step), stopwatch.elapsed());
      return result;
    }
  }
};

}  // namespace seedjudge
