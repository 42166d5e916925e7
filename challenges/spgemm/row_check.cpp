#include "challenges/spgemm/row_check.hpp"

#include <cmath>
#include <limits>
#include <vector>

#include "common/text.hpp"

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
        rounds_{!instance.largest_entry},
        place_of_(answer.cols) {}

  [[nodiscard]] bool bit_exact() const { return bit_exact_; }

  Fault check(Index row) {
    if (Fault fault = find_bad_columns(answer_, row)) return fault;
    const Index start = answer_.row_index[row];
    const auto columns = answer_.columns.subspan(start, answer_.row_index[row + 1] - start);
    if (Fault fault = accumulate(row, columns)) return fault;
    for (Index place = 0; place < columns.size(); ++place)
      if (Fault fault = compare(row, columns[place], answer_.values_as<T>()[start + place], sums_[place])) return fault;
    return std::nullopt;
  }

 private:
  struct Sum {
    T value = 0;
    Index terms = 0;
    double magnitude = 0;
  };

  Fault accumulate(Index row, std::span<const Index> columns) {
    sums_.assign(columns.size(), Sum{});
    for (Index place = 0; place < columns.size(); ++place) place_of_[columns[place]] = place;
    for (Index i = a_.offsets[row]; i < a_.offsets[row + 1]; ++i)
      for (Index j = b_.offsets[a_.columns[i]]; j < b_.offsets[a_.columns[i] + 1]; ++j) {
        // A place left by an earlier row does not lead back to its column, so none needs clearing.
        const Index place = place_of_[b_.columns[j]];
        if (place >= columns.size() || columns[place] != b_.columns[j])
          return fault_at("missing_entry", row, b_.columns[j], "the product has this entry, but the answer does not");
        const T product = a_.values[i] * b_.values[j];
        Sum& sum = sums_[place];
        sum = {sum.value + product, sum.terms + 1, sum.magnitude + std::abs(product)};
      }
    return std::nullopt;
  }

  [[nodiscard]] double tolerance_of(const Sum& sum) const {
    constexpr double most_proven_rounding = 0.1;
    const double terms = sum.terms;
    const double rounding = terms * std::numeric_limits<T>::epsilon() / 2;
    if (!rounds_ || rounding > most_proven_rounding) return 0;
    return 4 * rounding * sum.magnitude + 2 * terms * std::numeric_limits<T>::denorm_min();
  }

  Fault compare(Index row, Index column, T value, const Sum& sum) {
    if (sum.terms == 0) return fault_at("extra_entry", row, column, "the product has no such entry");
    if (value == sum.value && std::signbit(value) == std::signbit(sum.value)) return std::nullopt;
    bit_exact_ = false;
    const double tolerance = tolerance_of(sum);
    // Only a true comparison accepts, so NaN does not pass.
    if (std::abs(static_cast<double>(value) - sum.value) <= tolerance) return std::nullopt;
    return fault_at("wrong_value", row, column,
                    concat("the value is ", text_of(value), "; it must be ",
                           tolerance > 0 ? concat("within ", text_of(tolerance), " of ") : "", text_of(sum.value)));
  }

  CsrView<T> a_;
  CsrView<T> b_;
  const Matrix& answer_;
  bool rounds_;
  Array<Index> place_of_;
  std::vector<Sum> sums_;
  bool bit_exact_ = true;
};

}  // namespace

RowFindings check_by_recomputing(const Instance& instance, const Matrix& answer, ThreadPool& threads) {
  // Each part has an array as wide as the answer, so there are only enough of them to even out the load.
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
