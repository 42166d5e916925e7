#pragma once

#include "challenges/sparse/structure.hpp"
#include "challenges/spgemm/instance.hpp"
#include "common/seed.hpp"

namespace seedjudge::spgemm {

/// Freivalds' check, in time linear in the number of entries. It checks that every value is an integer from 1 to the
/// instance's `largest_entry`, and that C·x = A·(B·x) modulo 2^64 for a random x. All true values are positive, so
/// right values imply the right sparsity pattern. `answer` must be CSR of the right shape, with valid offsets.
sparse::Fault check_by_projection(const Instance& instance, const sparse::Matrix& answer, const Seed& entropy,
                                  ThreadPool& threads);

/// An upper bound on the probability that a wrong answer passes. An error with v trailing zero bits passes with
/// probability 2^(v-64), and no error is larger than `largest_entry`.
double projection_error_probability(sparse::Index largest_entry);

}  // namespace seedjudge::spgemm
