#pragma once

#include <cmath>
#include <numbers>

#include "common/random.hpp"

namespace seedjudge::test {

/// Above 0, and up to 1.
inline double uniform(Random& random) { return (static_cast<double>(random.next() >> 11) + 0.5) * 0x1p-53; }

/// With mean 0 and deviation 1, after Box and Muller.
inline double normal(Random& random) {
  const double radius = std::sqrt(-2 * std::log(uniform(random)));
  return radius * std::cos(2 * std::numbers::pi * uniform(random));
}

}  // namespace seedjudge::test
