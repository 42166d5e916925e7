#pragma once

#include "challenges/sparse/matrix.hpp"

namespace seedjudge::transpose {

inline constexpr std::string_view transpose_name = "the transpose";

/// A thread takes this many consecutive entries at once, wherever their rows begin and end.
inline constexpr sparse::Index entries_per_part = 1 << 18;
/// Entries go straight to their columns if the parts together span at most this many columns, and one more for every
/// two entries. Otherwise they go through buckets of columns.
inline constexpr sparse::Index cached_columns = 1 << 16;

/// The transpose of a canonical CSR matrix.
sparse::Matrix sort_by_column(const sparse::Matrix& matrix, ThreadPool& threads);

}  // namespace seedjudge::transpose
