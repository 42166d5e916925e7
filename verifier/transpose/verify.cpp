// Verifies a transpose. Its sparsity pattern must be exact, and its values must match bit for bit.
//
// Besides this file, a verdict rests on challenges/sparse/structure.*, which checks inputs too, and on `to_csr` in
// challenges/sparse/matrix.cpp.
#include <bit>
#include <vector>

#include "challenges/registry.hpp"
#include "challenges/sparse/structure.hpp"
#include "challenges/transpose/challenge.hpp"
#include "common/text/format.hpp"

namespace seedjudge::transpose {
namespace {

using namespace sparse;

const ChallengeRegistration<Transposition> registration;

template <class T>
bool same_bits(T one, T other) {
  return std::bit_cast<BitsOf<T>>(one) == std::bit_cast<BitsOf<T>>(other);
}

template <class T>
Rejection wrong_value(Index row, Index column, T found, T expected) {
  return fault_at("wrong_value", row, column,
                  formatted("the value is {}; it must be {}", text_of(found), text_of(expected)));
}

/// Calls check(row, column, value, mirror) on each entry of `one`, where `mirror` points to the value that `other` has
/// in the mirrored position, or is null.
template <class T, class Check>
Fault check_mirrors(const Matrix& one, CsrView<T> other, ThreadPool& threads, Check check) {
  return first_fault_in_rows(one.row_index, threads, [&](Index begin, Index end) -> Fault {
    for (Index row = begin; row < end; ++row)
      for (Index at = one.row_index[row]; at < one.row_index[row + 1]; ++at) {
        const Index column = one.columns[at];
        const Index* last = other.columns + other.offsets[column + 1];
        const Index* found = std::lower_bound(other.columns + other.offsets[column], last, row);
        const T* mirror = found != last && *found == row ? other.values + (found - other.columns) : nullptr;
        if (Fault fault = check(row, column, one.values_as<T>()[at], mirror)) return fault;
      }
    return std::nullopt;
  });
}

/// Neither matrix has duplicate entries. So if every entry of the answer matches its mirror in the input, and both have
/// the same number of entries, none is missing.
template <class T>
Fault find_sparse_difference(const Matrix& matrix, const Matrix& answer, ThreadPool& threads) {
  if (Fault fault = find_bad_columns(answer, threads)) return fault;
  Fault fault = check_mirrors(answer, matrix.csr<T>(), threads, [](Index row, Index column, T value, const T* mirror) {
    if (mirror == nullptr) return Fault{fault_at("extra_entry", row, column, "the transpose has no such entry")};
    return same_bits(value, *mirror) ? Fault{} : wrong_value(row, column, value, *mirror);
  });
  if (fault || answer.entries == matrix.entries) return fault;
  return check_mirrors(matrix, answer.csr<T>(), threads, [](Index i, Index j, T value, const T* mirror) {
    return mirror != nullptr ? Fault{}
                             : fault_at("missing_entry", j, i, formatted("the entry {} is missing", text_of(value)));
  });
}

/// Compares a band of columns at a time, so that both matrices are read from the cache.
template <class T>
Fault find_dense_difference(const Matrix& matrix, const Matrix& answer, ThreadPool& threads) {
  constexpr std::size_t band = 16;
  constexpr std::size_t rows_per_task = 16 * band;
  std::vector<std::optional<Index>> wrong(divide_up(answer.rows, rows_per_task));
  const T* found = answer.values_as<T>();
  const T* given = matrix.values_as<T>();
  threads.run_ranges(answer.rows, rows_per_task, [&](std::size_t begin, std::size_t end) {
    for (std::size_t left = 0; left < answer.cols; left += band)
      for (std::size_t row = begin; row < end; ++row)
        for (std::size_t column = left; column < std::min<std::size_t>(left + band, answer.cols); ++column)
          if (!same_bits(found[row * answer.cols + column], given[column * answer.rows + row])) {
            wrong[begin / rows_per_task] = row * answer.cols + column;
            return;
          }
  });
  for (const auto at : wrong) {
    if (!at) continue;
    const Index row = *at / answer.cols;
    const Index column = *at % answer.cols;
    return wrong_value(row, column, found[*at], given[column * answer.rows + row]);
  }
  return std::nullopt;
}

/// Where an untrusted answer, in any layout, differs from the transpose of `matrix` in structure or in bits.
Fault find_difference(const Matrix& matrix, const Matrix& answer, ThreadPool& threads) {
  if (Fault fault = find_wrong_shape(answer, matrix.transposed())) return fault;
  if (Fault fault = find_bad_rows(answer)) return fault;
  return with_value_type(matrix.precision, [&]<class T>(T) {
    if (matrix.layout == Layout::dense && answer.layout == Layout::dense)
      return find_dense_difference<T>(matrix, answer, threads);
    return find_sparse_difference<T>(to_csr(matrix, threads), to_csr(answer, threads), threads);
  });
}

}  // namespace

Verdict Transposition::verify(const Instance& instance, const Solution& answer, const Seed& /*entropy*/,
                              const Context& context) {
  return {.rejection = find_difference(instance.matrix, answer, context.threads),
          .metrics = sparse::sizes_of(answer),
          .evidence = {{"check", std::string{"exact"}}, {"error_probability", 0.0}},
          .workload = {.bytes = instance.matrix.bytes() + instance.matrix.transposed().bytes()}};
}

}  // namespace seedjudge::transpose
