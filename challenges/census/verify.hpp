#pragma once

#include "challenges/census/solution.hpp"
#include "challenges/verdict.hpp"
#include "common/context.hpp"
#include "common/report/facts.hpp"

namespace seedjudge::census {

/// How many chunks or units a self-check recomputes, unless the job is small enough for all.
inline constexpr std::uint64_t usual_sample = 128;

/// Checks every certificate, which proves that what is listed is colourable. That nothing is missing is checked by
/// doing the work again, all of it or a sample drawn from `entropy`. The verdict's evidence says which.
Verdict verify_solution(const Instance& instance, const Solution& solution, const Seed& entropy,
                        const Context& context);

using seedjudge::count_fact;

/// Another name for `chance_to_detect`.
double detection_probability(std::uint64_t units, std::uint64_t sample, std::uint64_t wrong);

}  // namespace seedjudge::census
