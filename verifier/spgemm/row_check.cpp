#include "verifier/spgemm/row_check.hpp"

#include <cmath>
#include <vector>

#include "common/text/format.hpp"
#include "verifier/spgemm/rounding.hpp"

namespace seedjudge::spgemm {
namespace {

using namespace sparse;

template <class T>
class RowChecker {
 public:
  RowChecker(const Instance& instance, const Matrix& answer)
      : a_{instance.a.csr<T>()},
        b_{instance.b.csr<T>()},
        answer_{answer},
        places_(answer.cols <= widest_with_table ? answer.cols : 0) {}

  [[nodiscard]] bool bit_exact() const { return bit_exact_; }

  Fault check(Index row) {
    if (Fault fault = find_bad_columns(answer_, row)) return fault;
    const Index start = answer_.row_index[row];
    columns_ = answer_.columns.subspan(start, answer_.row_index[row + 1] - start);
    if (Fault fault = accumulate(row)) return fault;
    exact_sums_.clear();
    for (Index place = 0; place < columns_.size(); ++place)
      if (Fault fault = compare(row, place, answer_.values_as<T>()[start + place])) return fault;
    return std::nullopt;
  }

 private:
  struct Sum {
    T value = 0;
    bool stored = false;
  };

  /// With more columns than this, a lookup table would take much memory and be no faster than a binary search.
  static constexpr Index widest_with_table = 1 << 22;

  /// Returns the position of a column in the answer's row. If the column is absent, the result is arbitrary and may be
  /// out of range.
  [[nodiscard]] Index place_of(Index column) const {
    return places_.empty() ? std::ranges::lower_bound(columns_, column) - columns_.begin() : places_[column];
  }

  Fault accumulate(Index row) {
    sums_.assign(columns_.size(), Sum{});
    if (!places_.empty())
      for (Index place = 0; place < columns_.size(); ++place) places_[columns_[place]] = place;
    for (Index i = a_.offsets[row]; i < a_.offsets[row + 1]; ++i)
      for (Index j = b_.offsets[a_.columns[i]]; j < b_.offsets[a_.columns[i] + 1]; ++j) {
        // The test below catches a stale position from an earlier row, so the table never needs clearing.
        const Index place = place_of(b_.columns[j]);
        if (place >= columns_.size() || columns_[place] != b_.columns[j])
          return fault_at("missing_entry", row, b_.columns[j], "the product has this entry, but the answer does not");
        sums_[place] = {sums_[place].value + a_.values[i] * b_.values[j], true};
      }
    return std::nullopt;
  }

  void accumulate_exactly(Index row) {
    exact_sums_.resize(sums_.size());
    for (Index i = a_.offsets[row]; i < a_.offsets[row + 1]; ++i)
      for (Index j = b_.offsets[a_.columns[i]]; j < b_.offsets[a_.columns[i] + 1]; ++j)
        exact_sums_[place_of(b_.columns[j])].add(a_.values[i], b_.values[j]);
  }

  Fault compare(Index row, Index place, T value) {
    const Index column = columns_[place];
    const Sum& sum = sums_[place];
    if (!sum.stored) return fault_at("extra_entry", row, column, "the product has no such entry");
    if (value == sum.value && std::signbit(value) == std::signbit(sum.value)) return std::nullopt;
    bit_exact_ = false;
    if (exact_sums_.empty()) accumulate_exactly(row);
    const ReferenceSum<T>& exact = exact_sums_[place];
    const bool one_value = exact.is_same_in_any_order();
    // The test is written so that NaN, which fails every comparison, is rejected.
    if (one_value ? value == sum.value : std::abs(value - exact.value()) <= exact.tolerance()) return std::nullopt;
    return fault_at("wrong_value", row, column,
                    formatted("the value is {}; it must be {}", text_of(value),
                              one_value ? text_of(sum.value)
                                        : formatted("within {} of {}", text_of(static_cast<double>(exact.tolerance())),
                                                    text_of(static_cast<double>(exact.value())))));
  }

  CsrView<T> a_;
  CsrView<T> b_;
  const Matrix& answer_;
  std::span<const Index> columns_;  ///< The answer's columns in the current row.
  Array<Index> places_;
  std::vector<Sum> sums_;
  std::vector<ReferenceSum<T>> exact_sums_;  ///< Filled only if one of the row's values differs from `sums_`.
  bool bit_exact_ = true;
};

}  // namespace

RowFindings check_by_recomputing(const Instance& instance, const Matrix& answer, ThreadPool& threads) {
  // Each part may allocate an array as wide as the answer, so use only enough parts to balance the load.
  constexpr std::size_t parts_per_thread = 4;
  const std::size_t parts = parts_per_thread * threads.size();
  std::vector<RowFindings> findings(parts);
  threads.run(parts, [&](std::size_t part) {
    findings[part] = with_value_type(answer.precision, [&]<class T>(T) -> RowFindings {
      RowChecker<T> checker{instance, answer};
      const Index end = first_row_of_part(answer.row_index, part + 1, parts);
      for (Index row = first_row_of_part(answer.row_index, part, parts); row < end; ++row)
        if (Fault fault = checker.check(row)) return {fault};
      return {std::nullopt, checker.bit_exact()};
    });
  });
  for (const RowFindings& part : findings)
    if (part.fault) return part;
  return {std::nullopt, std::ranges::all_of(findings, &RowFindings::bit_exact)};
}

Fault recompute_row(const Instance& instance, const Matrix& answer, Index row) {
  return with_value_type(answer.precision, [&]<class T>(T) { return RowChecker<T>{instance, answer}.check(row); });
}

}  // namespace seedjudge::spgemm
