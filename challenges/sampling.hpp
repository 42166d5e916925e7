#pragma once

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

}  // namespace seedjudge
