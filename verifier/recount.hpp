#pragma once

#include <cstdint>

#include "challenges/any_challenge.hpp"

// What a recount may cost, and what a sample of one can show.
namespace seedjudge {

/// The most time on one core that a command spends on recounts without being told to.
inline constexpr std::chrono::minutes affordable_recount_cost{10};

/// Settles the default, `Recount::Scope::affordable`, for so many solutions of instances like this one: it becomes a
/// full recount, or an InputError with the estimate and the `remedy`. Any other choice stays as it is.
Recount settled(Recount recount, const AnyChallenge& challenge, const AnyInstance& instance,
                std::uint64_t solutions = 1,
                std::string_view remedy = "give --recount all to do it, or --recount N to check a sample of N units");

/// The chance that `sample` distinct draws from `units` meet none of the `wrong`.
double chance_to_miss(std::uint64_t units, std::uint64_t sample, std::uint64_t wrong);

/// The chance that they meet one or more. It goes by logarithms, as 1 - `chance_to_miss` loses a small chance's digits.
double chance_to_detect(std::uint64_t units, std::uint64_t sample, std::uint64_t wrong);

}  // namespace seedjudge
