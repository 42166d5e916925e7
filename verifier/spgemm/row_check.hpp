#pragma once

#include "challenges/sparse/structure.hpp"
#include "challenges/spgemm/instance.hpp"

// The check that multiplies. Answers are CSR of the right shape, with sound offsets.
namespace seedjudge::spgemm {

struct RowFindings {
  sparse::Fault fault;
  bool bit_exact = true;
};

/// Requires the true structure, and each value to be the ordered sum or within the bound of rounding.hpp.
RowFindings check_by_recomputing(const Instance& instance, const sparse::Matrix& answer, ThreadPool& threads);

/// The same for one row.
sparse::Fault recompute_row(const Instance& instance, const sparse::Matrix& answer, sparse::Index row);

}  // namespace seedjudge::spgemm
