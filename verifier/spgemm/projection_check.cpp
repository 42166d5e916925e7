#include "verifier/spgemm/projection_check.hpp"

#include <bit>
#include <cmath>
#include <stdexcept>

#include "common/system/compiler.hpp"
#include "verifier/spgemm/random_vector.hpp"
#include "verifier/spgemm/row_check.hpp"

namespace seedjudge::spgemm {
namespace {

using namespace sparse;

/// Checks that the row's columns ascend and are in range, and that its values are integers from 1 to `largest`. The
/// loops have no branches, so that the compiler vectorises them.
template <class T>
[[gnu::always_inline]] inline bool is_plausible(const CsrView<T>& matrix, Index row, T largest) {
  using Bits = BitsOf<T>;
  const std::size_t begin = matrix.offsets[row];
  const std::size_t end = matrix.offsets[row + 1];
  if (begin == end) return true;
  if (largest < 1) return false;
  Bits faults = matrix.columns[end - 1] >= matrix.cols;
  for (std::size_t at = begin + 1; at < end; ++at) faults |= matrix.columns[at - 1] >= matrix.columns[at];
  // Positive floats compare as their bit patterns do. Clamping the bits keeps NaN and other out-of-range values from
  // being cast to int, which would be undefined.
  constexpr auto one = std::bit_cast<Bits>(T{1});
  const Bits range = std::bit_cast<Bits>(largest) - one;
  for (std::size_t at = begin; at < end; ++at) {
    const auto bits = std::bit_cast<Bits>(matrix.values[at]);
    const auto in_range = std::bit_cast<T>(std::min<Bits>(bits - one, range) + one);
    faults |= std::bit_cast<Bits>(static_cast<T>(static_cast<int>(in_range))) ^ bits;
  }
  return faults == 0;
}

// These overloads exist because Clang cannot apply `target_clones` to a template.
SEEDJUDGE_VECTORIZED bool is_plausible_row(const CsrView<float>& matrix, Index row, float largest) {
  return is_plausible(matrix, row, largest);
}
SEEDJUDGE_VECTORIZED bool is_plausible_row(const CsrView<double>& matrix, Index row, double largest) {
  return is_plausible(matrix, row, largest);
}

}  // namespace

Fault check_by_projection(const Instance& instance, const Matrix& answer, const Seed& entropy, ThreadPool& threads) {
  const RandomVector x{answer.cols, entropy, threads,
                       RandomVector::fastest_method(answer.cols, std::uint64_t{instance.b.entries} + answer.entries)};
  const Array<std::uint64_t> bx(instance.b.rows);
  const Array<std::uint64_t> abx(instance.a.rows);
  return with_value_type(answer.precision, [&]<class T>(T) {
    run_row_ranges(instance.b.row_index, threads, [&, b = instance.b.csr<T>()](Index begin, Index end) {
      for (Index row = begin; row < end; ++row) bx[row] = x.dot(b, row);
    });
    // A separate pass lets the processor overlap the cache misses of the scattered reads of B·x.
    run_row_ranges(instance.a.row_index, threads, [&, a = instance.a.csr<T>()](Index begin, Index end) {
      for (Index row = begin; row < end; ++row) abx[row] = wrapping_dot(a, row, bx.data());
    });
    const CsrView<T> c = answer.csr<T>();
    const auto largest = static_cast<T>(instance.largest_entry.value());
    return first_fault_in_rows(answer.row_index, threads, [&](Index begin, Index end) -> Fault {
      for (Index row = begin; row < end; ++row) {
        if (is_plausible_row(c, row, largest) && x.dot(c, row) == abx[row]) continue;
        // Recompute only the row that failed, to find the wrong entry.
        if (Fault fault = recompute_row(instance, answer, row)) return fault;
        throw std::logic_error{"a right row failed the projection"};
      }
      return std::nullopt;
    });
  });
}

double projection_error_probability(Index largest_entry) {
  return std::ldexp(1.0, static_cast<int>(std::bit_width(largest_entry | 1)) - 1 - 64);
}

}  // namespace seedjudge::spgemm
