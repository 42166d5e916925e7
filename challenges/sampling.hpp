#pragma once

#include <cmath>
#include <cstdint>

namespace seedjudge {

/// The chance that `sample` distinct draws from `units` meet none of the `wrong`.
inline double chance_to_miss(std::uint64_t units, std::uint64_t sample, std::uint64_t wrong) {
  if (sample + wrong > units) return 0;
  double chance = 1;
  for (std::uint64_t draw = 0; draw < sample; ++draw)
    chance *= static_cast<double>(units - wrong - draw) / static_cast<double>(units - draw);
  return chance;
}

/// The chance that they meet one or more. It goes by logarithms, as 1 - `chance_to_miss` loses a small chance's digits.
inline double chance_to_detect(std::uint64_t units, std::uint64_t sample, std::uint64_t wrong) {
  if (sample + wrong > units) return 1;
  double log_of_miss = 0;
  for (std::uint64_t draw = 0; draw < sample; ++draw)
    log_of_miss += std::log1p(-static_cast<double>(wrong) / static_cast<double>(units - draw));
  return std::abs(std::expm1(log_of_miss));
}

}  // namespace seedjudge
