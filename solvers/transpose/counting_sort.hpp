#pragma once

#include "challenges/sparse/matrix.hpp"

namespace seedjudge::transpose {

inline constexpr std::string_view transpose_name = "the transpose";

/// The entries are split equally among the threads, regardless of row boundaries, in parts of at least this size.
inline constexpr sparse::Index least_part_entries = 1 << 18;
/// The sort takes an extra pass through buckets of columns if the entries are scattered over more columns than this, or
/// if the parts' column ranges add up to more than this plus half the entries. Otherwise it takes one pass.
inline constexpr sparse::Index cached_columns = 1 << 16;

/// The transpose of a canonical CSR matrix.
sparse::Matrix sort_by_column(const sparse::Matrix& matrix, ThreadPool& threads);

}  // namespace seedjudge::transpose
