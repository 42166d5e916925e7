#include "challenges/sparse/matrix.hpp"

#include <numeric>
#include <utility>

#include "common/error.hpp"
#include "common/text/format.hpp"

namespace seedjudge::sparse {

Shape Shape::with_entries(std::uint64_t count, std::string_view what) const {
  if (count > max_entries)
    throw InputError{
        ErrorCode::limit_exceeded,
        formatted("{} would have {} entries; 32-bit indices set a limit of {} entries", what, count, max_entries)};
  return {layout, precision, rows, cols, static_cast<Index>(count)};
}

std::uint64_t counts_to_offsets(std::span<Index> counts) {
  std::uint64_t total = 0;
  for (Index& count : counts) total += std::exchange(count, static_cast<Index>(total));
  return total;
}

Matrix to_csr(const Matrix& matrix, ThreadPool& threads) {
  constexpr std::size_t rows_per_task = 1 << 10;
  if (matrix.layout == Layout::csr) return matrix;
  Matrix csr = matrix;
  csr.layout = Layout::csr;
  const Array<Index> offsets(csr.row_index_size());
  csr.row_index = offsets;
  offsets.back() = matrix.entries;
  if (matrix.layout == Layout::coo) {
    threads.run_ranges(matrix.rows, rows_per_task, [&](std::size_t begin, std::size_t end) {
      for (std::size_t row = begin; row < end; ++row)
        offsets[row] = std::ranges::lower_bound(matrix.row_index, row) - matrix.row_index.begin();
    });
    return csr;
  }
  require_memory(matrix.entries * sizeof(Index), "the columns of a dense matrix");
  const Array<Index> columns(matrix.entries);
  csr.columns = columns;
  threads.run_ranges(matrix.rows, rows_per_task, [&](std::size_t begin, std::size_t end) {
    for (std::size_t row = begin; row < end; ++row) {
      offsets[row] = row * matrix.cols;
      std::iota(columns.data() + offsets[row], columns.data() + offsets[row] + matrix.cols, 0);
    }
  });
  return csr;
}

Matrix to_coo(const Matrix& matrix, ThreadPool& threads) {
  Matrix coo = to_csr(matrix, threads);
  const Array<const Index> offsets = coo.row_index;
  require_memory(matrix.entries * sizeof(Index), "the row indices of the result");
  const Array<Index> rows(matrix.entries);
  run_row_ranges(offsets, threads, [&](Index begin, Index end) {
    for (Index row = begin; row < end; ++row)
      std::fill(rows.data() + offsets[row], rows.data() + offsets[row + 1], row);
  });
  coo.layout = Layout::coo;
  coo.row_index = rows;
  return coo;
}

Matrix to_precision(const Matrix& matrix, Precision precision) {
  if (matrix.precision == precision) return matrix;
  require_memory(matrix.entries * bytes_of(precision), formatted("converting the values to {}", name_of(precision)));
  Matrix converted = matrix;
  converted.precision = precision;
  converted.values = with_value_type(precision, [&]<class To>(To) {
    using From = std::conditional_t<std::is_same_v<To, float>, double, float>;
    const Array<To> values(matrix.entries);
    std::copy_n(matrix.values_as<From>(), matrix.entries, values.begin());
    return values.bytes();
  });
  return converted;
}

Index first_row_of_part(std::span<const Index> offsets, std::size_t part, std::size_t parts) {
  if (part == parts) return offsets.size() - 1;
  return std::ranges::lower_bound(offsets, offsets.back() * part / parts) - offsets.begin();
}

void run_row_ranges(std::span<const Index> offsets, ThreadPool& threads,
                    const std::function<void(Index, Index)>& body) {
  constexpr std::size_t entries_per_task = 1 << 17;
  const std::size_t parts = offsets.back() / entries_per_task + 1;
  threads.run(parts, [&](std::size_t part) {
    body(first_row_of_part(offsets, part, parts), first_row_of_part(offsets, part + 1, parts));
  });
}

}  // namespace seedjudge::sparse
