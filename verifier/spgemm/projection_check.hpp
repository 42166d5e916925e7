#pragma once

#include "challenges/sparse/structure.hpp"
#include "challenges/spgemm/instance.hpp"
#include "common/seed.hpp"

namespace seedjudge::spgemm {

/// Freivalds' check, in time linear in the entries. It requires every value to be a whole number from 1 to the
/// instance's `largest_entry`, and C·x = A·(B·x) modulo 2^64 for a random x. True values are positive, so right values
/// imply right structure. The answer is CSR of the right shape, with sound offsets.
sparse::Fault check_by_projection(const Instance& instance, const sparse::Matrix& answer, const Seed& entropy,
                                  ThreadPool& threads);

/// The most likely that a wrong answer is to pass. An error with v trailing zero bits passes with probability
/// 2^(v-64), and no error is larger than `largest_entry`.
double projection_error_probability(sparse::Index largest_entry);

}  // namespace seedjudge::spgemm
