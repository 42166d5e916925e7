#pragma once

#include <chrono>

namespace seedjudge {

using Seconds = std::chrono::duration<double>;

/// Wall time since construction.
class Stopwatch {
 public:
  [[nodiscard]] Seconds elapsed() const { return std::chrono::steady_clock::now() - start_; }

 private:
  std::chrono::steady_clock::time_point start_ = std::chrono::steady_clock::now();
};

}  // namespace seedjudge
