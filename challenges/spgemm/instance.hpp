#pragma once

#include <optional>
#include <string>

#include "challenges/sparse/matrix.hpp"

namespace seedjudge::spgemm {

/// Whole numbers below this are exact in float32.
inline constexpr sparse::Index exact_limit = 1 << 24;

enum class Factor { a, b };

/// C = A·B, for canonical CSR factors of one precision.
struct Instance {
  sparse::Matrix a;
  sparse::Matrix b;
  std::uint64_t products = 0;  ///< The number of scalar multiplications.
  /// An upper bound on the entries of C. It is present only if every value of A and B is a positive integer and no
  /// entry of C can reach `exact_limit`.
  std::optional<sparse::Index> largest_entry;
  std::string track;
  std::optional<Factor> factor_to_write;

  /// Whether B shares A's arrays. An equal copy does not count.
  [[nodiscard]] bool is_square_of_a() const {
    return a.row_index.data() == b.row_index.data() && a.columns.data() == b.columns.data() &&
           a.values.data() == b.values.data() && a.rows == b.rows && a.cols == b.cols;
  }
  /// The shape of C in CSR, with the number of entries left at zero.
  [[nodiscard]] sparse::Shape result_shape() const { return {sparse::Layout::csr, a.precision, a.rows, b.cols}; }
};

/// Throws InputError if the dimensions do not fit, or if the sum of an entry's absolute products overflows.
Instance make_instance(sparse::Matrix a, sparse::Matrix b, ThreadPool& threads);

}  // namespace seedjudge::spgemm
