#pragma once

#include <algorithm>
#include <vector>

#include "common/system/clock.hpp"

namespace seedjudge {

template <class Work>
double median_milliseconds(std::size_t repeats, Work work) {
  std::vector<Seconds> times;
  while (times.size() < repeats) {
    const Stopwatch stopwatch;
    work();
    times.push_back(stopwatch.elapsed());
  }
  std::ranges::sort(times);
  return std::chrono::duration<double, std::milli>{times[repeats / 2]}.count();
}

}  // namespace seedjudge
