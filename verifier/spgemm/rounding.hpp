#pragma once

#include <algorithm>
#include <bit>
#include <cmath>
#include <limits>

#include "challenges/sparse/matrix.hpp"

namespace seedjudge::spgemm {

/// Accumulates one entry of a matrix product, and bounds the error that rounding in T can cause. The sum is kept in
/// long double, where no product underflows, and whose own error is under a thousandth of the tolerance.
template <class T>
class ReferenceSum {
  static_assert(std::numeric_limits<long double>::digits >= 64);

 public:
  void add(T a, T b) {
    if (a == 0 || b == 0) return;
    const long double product = static_cast<long double>(a) * b;
    const long double quantum = lowest_bit(a) * lowest_bit(b);
    (product > 0 ? positive_ : negative_) += std::abs(product);
    quantum_ = std::min(quantum_, quantum);
    exact_products_ = exact_products_ && holds_multiples(quantum, std::abs(product));
    ++terms_;
  }

  [[nodiscard]] long double value() const { return positive_ - negative_; }

  /// The order of summation cannot matter if at most one rounding occurs, or if every partial sum is exact in T.
  [[nodiscard]] bool is_same_in_any_order() const {
    return terms_ <= (exact_products_ ? 2U : 1U) || holds_multiples(quantum_, std::max(positive_, negative_));
  }

  /// With unit roundoff u, summing t products whose magnitudes add up to S has an error of at most t·u·S in any order,
  /// with or without fused multiply-add, plus an underflow for each product. If that bound exceeds a tenth of S, the
  /// smaller bound of pairwise summation applies instead.
  [[nodiscard]] long double tolerance() const {
    constexpr long double loosest = 0.1L;
    constexpr long double pairwise_depth = 64;
    constexpr long double own_error = 1 + 0x1p-9L;
    const long double roundings = terms_ * unit_roundoff > loosest ? pairwise_depth : terms_;
    return own_error * roundings * unit_roundoff * (positive_ + negative_) + terms_ * least;
  }

 private:
  static constexpr long double unit_roundoff = std::numeric_limits<T>::epsilon() / 2;
  static constexpr long double least = std::numeric_limits<T>::denorm_min();

  /// Returns the greatest power of two that divides `number`, which must not be zero.
  static long double lowest_bit(T number) {
    using Bits = sparse::BitsOf<T>;
    constexpr Bits fraction = (Bits{1} << (std::numeric_limits<T>::digits - 1)) - 1;
    const T magnitude = std::abs(number);
    const auto bits = std::bit_cast<Bits>(magnitude);
    return (bits & fraction) == 0 ? magnitude : magnitude - std::bit_cast<T>(bits & (bits - 1));
  }

  /// Whether T represents exactly every multiple of `quantum`, a power of two, up to `most`.
  static bool holds_multiples(long double quantum, long double most) {
    return quantum >= least && most * unit_roundoff <= quantum;
  }

  long double positive_ = 0;
  long double negative_ = 0;
  /// The greatest power of two that divides every product.
  long double quantum_ = std::numeric_limits<long double>::max();
  sparse::Index terms_ = 0;  ///< The number of non-zero products.
  bool exact_products_ = true;
};

}  // namespace seedjudge::spgemm
