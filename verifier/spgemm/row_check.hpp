#pragma once

#include "challenges/sparse/structure.hpp"
#include "challenges/spgemm/instance.hpp"

// Verifies a product by recomputing it. The answer must be CSR of the right shape, with valid offsets.
namespace seedjudge::spgemm {

struct RowFindings {
  sparse::Fault fault;
  bool bit_exact = true;
};

/// Checks that the sparsity pattern is exact, and that each value either equals the sum of its products in ascending k
/// or is within the tolerance of rounding.hpp.
RowFindings check_by_recomputing(const Instance& instance, const sparse::Matrix& answer, ThreadPool& threads);

/// The same for one row.
sparse::Fault recompute_row(const Instance& instance, const sparse::Matrix& answer, sparse::Index row);

}  // namespace seedjudge::spgemm
