#pragma once

#include <cstdint>

#include "challenges/any_challenge.hpp"

// The limit on the cost of a recount, and the probability that a sample detects a wrong unit.
namespace seedjudge {

/// By default, a command refuses recounts that would take longer than this on one core.
inline constexpr std::chrono::minutes affordable_recount_cost{10};

/// Resolves the default scope, `Recount::Scope::affordable`, for `solutions` solutions of instances like this one. It
/// returns a full recount if that is affordable, and otherwise throws an InputError that gives the estimated cost and
/// `remedy`. Any other scope is returned unchanged.
Recount resolve_recount(
    Recount recount, const AnyChallenge& challenge, const AnyInstance& instance, std::uint64_t solutions = 1,
    std::string_view remedy = "give --recount all to do it, or --recount N to check a sample of N units");

/// The probability that a sample of `sample` out of `units`, drawn without replacement, misses all `wrong` units.
double chance_to_miss(std::uint64_t units, std::uint64_t sample, std::uint64_t wrong);

/// The complement of `chance_to_miss`. It uses logarithms, because subtracting from 1 would lose a small result's
/// digits.
double chance_to_detect(std::uint64_t units, std::uint64_t sample, std::uint64_t wrong);

}  // namespace seedjudge
