#pragma once

#include "challenges/sparse/matrix.hpp"

namespace seedjudge::transpose {

inline constexpr std::string_view transpose_name = "the transpose";

/// Each thread takes an equal part of the entries, wherever their rows begin and end, but no fewer than this.
inline constexpr sparse::Index least_part_entries = 1 << 18;
/// Entries go through buckets of columns if they are scattered over more columns than this, or if the parts together
/// span more than this and one for every two entries. Otherwise they go straight to their columns.
inline constexpr sparse::Index cached_columns = 1 << 16;

/// The transpose of a canonical CSR matrix.
sparse::Matrix sort_by_column(const sparse::Matrix& matrix, ThreadPool& threads);

}  // namespace seedjudge::transpose
