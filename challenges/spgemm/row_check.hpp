#pragma once

#include "challenges/sparse/structure.hpp"
#include "challenges/spgemm/instance.hpp"

// The check that multiplies. Answers are CSR of the right shape, with sound offsets.
namespace seedjudge::spgemm {

struct RowFindings {
  sparse::Fault fault;
  bool bit_exact = true;
};

/// Requires the true structure, and each value within 4·t·u·S + 2·t·η of the ordered sum of its t products, whose
/// magnitudes sum to S; u is the unit roundoff and η the least subnormal. Where t·u > 0.1 that bound is not proven, and
/// for an instance with a `largest_entry` nothing rounds, so there the value must be exact.
RowFindings check_by_recomputing(const Instance& instance, const sparse::Matrix& answer, ThreadPool& threads);

/// The same for one row.
sparse::Fault recompute_row(const Instance& instance, const sparse::Matrix& answer, sparse::Index row);

}  // namespace seedjudge::spgemm
