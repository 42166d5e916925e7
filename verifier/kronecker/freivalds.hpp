#pragma once

#include "challenges/kronecker/characters.hpp"
#include "challenges/kronecker/jobs.hpp"
#include "common/seed.hpp"

namespace seedjudge::kronecker {

/// The probability that a wrong block passes. It is 3 / q plus the chance that the random prime q divides the error. An
/// error below 2^80 is divisible by at most one of the roughly 5 * 10^16 primes that q is drawn from.
inline constexpr double freivalds_error_probability = 4e-17;

/// The index of a wrong value in a block, by Freivalds' check modulo a random prime q. It needs no character table.
std::optional<std::size_t> find_wrong_value(const BlockJob& job, std::span<const Wide> values,
                                            const Characters& characters, const Seed& entropy, const Context& context);

}  // namespace seedjudge::kronecker
