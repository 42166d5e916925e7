#include "challenges/sparse/structure.hpp"

#include <atomic>
#include <cmath>
#include <mutex>

#include "common/error.hpp"
#include "common/text/format.hpp"
#include "common/text/numbers.hpp"

namespace seedjudge::sparse {
namespace {

Rejection fault_in_row(std::string code, std::size_t row, std::string_view problem) {
  return {std::move(code), {{"row", static_cast<std::int64_t>(row + 1)}}, formatted("row {}: {}", row + 1, problem)};
}

Fault find_bad_offsets(std::span<const Index> offsets, Index entries) {
  if (offsets.front() != 0 || offsets.back() != entries)
    return Rejection{.code = "bad_offsets",
                     .message = formatted("the offsets run from {} to {}; they must run from 0 to {}", offsets.front(),
                                          offsets.back(), entries)};
  const auto drop = std::ranges::is_sorted_until(offsets);
  if (drop == offsets.end()) return std::nullopt;
  return fault_in_row("bad_offsets", drop - offsets.begin() - 1,
                      formatted("it ends at offset {}, before its start at {}", *drop, drop[-1]));
}

Fault find_bad_row_ids(std::span<const Index> ids, Index rows) {
  if (const auto drop = std::ranges::is_sorted_until(ids); drop != ids.end())
    return fault_in_row("rows_out_of_order", *drop, formatted("it has an entry after row {}", drop[-1] + 1ULL));
  if (!ids.empty() && ids.back() >= rows)
    return fault_in_row("row_out_of_range", ids.back(), formatted("there are only {} rows", rows));
  return std::nullopt;
}

Fault find_infinite_value(const Matrix& matrix) {
  const Index at = with_value_type(matrix.precision, [&]<class T>(T) -> Index {
    const T* values = matrix.values_as<T>();
    return std::find_if_not(values, values + matrix.entries, [](T value) { return std::isfinite(value); }) - values;
  });
  if (at == matrix.entries) return std::nullopt;
  const bool dense = matrix.layout == Layout::dense;
  const Index row =
      dense ? at / matrix.cols : std::ranges::upper_bound(matrix.row_index, at) - matrix.row_index.begin() - 1;
  return fault_at("not_finite", row, dense ? at % matrix.cols : matrix.columns[at],
                  formatted("the value is not finite in {}", name_of(matrix.precision)));
}

/// Checks a matrix from the caller's memory for what the file readers guarantee.
std::optional<std::string> find_bad_header(const Matrix& matrix) {
  if (matrix.layout > Layout::dense) return "the layout is unknown";
  if (matrix.precision != Precision::f32 && matrix.precision != Precision::f64) return "the precision is unknown";
  if (std::max(matrix.rows, matrix.cols) > max_dimension)
    return formatted("{} x {} is past the limit of {} rows or columns", matrix.rows, matrix.cols, max_dimension);
  if (matrix.entries > max_entries)
    return formatted("{} entries are past the limit of {}", matrix.entries, max_entries);
  if (reinterpret_cast<std::uintptr_t>(matrix.values.data()) % bytes_of(matrix.precision) != 0)
    return formatted("the values are not aligned to {} bytes", bytes_of(matrix.precision));
  return std::nullopt;
}

}  // namespace

Rejection fault_at(std::string code, Index row, Index column, std::string_view problem) {
  return {std::move(code),
          {{"row", std::int64_t{row} + 1}, {"column", std::int64_t{column} + 1}},
          formatted("row {}, column {}: {}", row + 1ULL, column + 1ULL, problem)};
}

std::string text_of(float value) { return shortest_text(value); }
std::string text_of(double value) { return shortest_text(value); }

Fault first_fault_in_rows(std::span<const Index> offsets, ThreadPool& threads,
                          const std::function<Fault(Index, Index)>& check) {
  std::mutex mutex;
  std::atomic<Index> first_faulty = ~Index{0};
  Fault first;
  run_row_ranges(offsets, threads, [&](Index begin, Index end) {
    if (begin > first_faulty) return;
    Fault fault = check(begin, end);
    if (!fault) return;
    const std::lock_guard lock{mutex};
    if (begin > first_faulty) return;
    first_faulty = begin;
    first = std::move(fault);
  });
  return first;
}

Fault find_wrong_shape(const Shape& answer, const Shape& expected) {
  if (answer.rows != expected.rows || answer.cols != expected.cols)
    return Rejection{
        "wrong_shape",
        {{"rows", std::int64_t{answer.rows}}, {"cols", std::int64_t{answer.cols}}},
        formatted("the answer is {} x {}; it must be {} x {}", answer.rows, answer.cols, expected.rows, expected.cols)};
  if (answer.precision != expected.precision)
    return Rejection{
        .code = "wrong_precision",
        .message = formatted("the answer's values are {}; they must be {}, unless you pass --track precision={}",
                             name_of(answer.precision), name_of(expected.precision), name_of(answer.precision))};
  return std::nullopt;
}

Fault find_bad_rows(const Matrix& matrix) {
  if (matrix.row_index.size() != matrix.row_index_size() || matrix.columns.size() != matrix.columns_size() ||
      matrix.values.size() != matrix.value_bytes() ||
      (matrix.layout == Layout::dense && matrix.entries != std::uint64_t{matrix.rows} * matrix.cols))
    return Rejection{.code = "wrong_array_length",
                     .message = formatted("the arrays do not fit a {} x {} matrix of {} entries", matrix.rows,
                                          matrix.cols, matrix.entries)};
  if (matrix.layout == Layout::csr) return find_bad_offsets(matrix.row_index, matrix.entries);
  return find_bad_row_ids(matrix.row_index, matrix.rows);
}

Fault find_bad_columns(const Matrix& csr, Index row) {
  for (Index at = csr.row_index[row]; at < csr.row_index[row + 1]; ++at) {
    const Index column = csr.columns[at];
    if (column >= csr.cols)
      return fault_at("column_out_of_range", row, column, formatted("there are only {} columns", csr.cols));
    if (at > csr.row_index[row] && column <= csr.columns[at - 1])
      return fault_at("columns_out_of_order", row, column,
                      column == csr.columns[at - 1]
                          ? "the position is repeated"
                          : formatted("it follows column {}; columns must ascend", csr.columns[at - 1] + 1));
  }
  return std::nullopt;
}

Fault find_bad_columns(const Matrix& csr, ThreadPool& threads) {
  return first_fault_in_rows(csr.row_index, threads, [&](Index begin, Index end) -> Fault {
    for (Index row = begin; row < end; ++row)
      if (Fault fault = find_bad_columns(csr, row)) return fault;
    return std::nullopt;
  });
}

Matrix checked_input(Matrix matrix, std::optional<Precision> precision, std::string_view name, ThreadPool& threads) {
  const auto refuse = [&](const Fault& fault) {
    if (fault) throw format_error(ErrorCode::inconsistent, name, fault->message);
  };
  if (const auto cause = find_bad_header(matrix)) throw format_error(ErrorCode::bad_header, name, *cause);
  refuse(find_bad_rows(matrix));
  if (matrix.layout != Layout::dense) {
    matrix = to_csr(matrix, threads);
    refuse(find_bad_columns(matrix, threads));
  }
  matrix = to_precision(matrix, precision.value_or(matrix.precision));
  refuse(find_infinite_value(matrix));
  return matrix;
}

void require_matching_factors(const Shape& a, const Shape& b) {
  if (a.cols != b.rows)
    throw InputError{ErrorCode::dimension_mismatch,
                     formatted("the dimensions do not fit: a {} x {} matrix cannot be multiplied by a {} x {} one",
                               a.rows, a.cols, b.rows, b.cols)};
}

std::vector<Matrix> in_one_precision(std::vector<Matrix> matrices) {
  if (std::ranges::count(matrices, Precision::f64, &Matrix::precision) > 0)
    for (Matrix& matrix : matrices) matrix = to_precision(matrix, Precision::f64);
  return matrices;
}

}  // namespace seedjudge::sparse
