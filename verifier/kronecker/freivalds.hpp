#pragma once

#include "challenges/kronecker/characters.hpp"
#include "challenges/kronecker/jobs.hpp"
#include "common/seed.hpp"

namespace seedjudge::kronecker {

/// 3 / q, and the chance that q divides an error: one below 2^80 has at most one factor among some 5 * 10^16 primes.
inline constexpr double freivalds_error_probability = 4e-17;

/// The index of a wrong value in a block, by Freivalds' check modulo a random prime q. It needs no character table.
std::optional<std::size_t> find_wrong_value(const BlockJob& job, std::span<const Wide> values,
                                            const Characters& characters, const Seed& entropy, const Context& context);

}  // namespace seedjudge::kronecker
