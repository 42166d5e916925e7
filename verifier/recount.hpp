#pragma once

#include <cmath>
#include <cstdint>

#include "challenges/any_challenge.hpp"

namespace seedjudge {

/// The most time on one core that a command spends on recounts without being told to.
inline constexpr std::chrono::minutes affordable_recount_cost{10};

/// Settles the default, `Recount::Scope::affordable`, for so many solutions of instances like this one: it becomes a
/// full recount, or an InputError with the estimate and the `remedy`. Any other choice stays as it is.
Recount settled(Recount recount, const AnyChallenge& challenge, const AnyInstance& instance,
                std::uint64_t solutions = 1,
                std::string_view remedy = "give --recount all to do it, or --recount N to check a sample of N units");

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
