#pragma once

#include <algorithm>
#include <bit>
#include <cmath>
#include <limits>

#include "challenges/sparse/matrix.hpp"

namespace seedjudge::spgemm {

/// One entry of a product, and how far rounding in T can take it from its exact value. The sum is kept in long double,
/// in which no product underflows, and whose own error is under a thousandth of the tolerance.
template <class T>
class ExactSum {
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

  /// True if there is one rounding at most, or if T holds every partial sum.
  [[nodiscard]] bool is_same_in_any_order() const {
    return terms_ <= (exact_products_ ? 2U : 1U) || holds_multiples(quantum_, std::max(positive_, negative_));
  }

  /// t products whose magnitudes sum to S are summed to within t·u·S in any order, fused or not, and each may
  /// underflow. Where that would be a tenth of S, only the error of a pairwise sum is allowed.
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

  /// The greatest power of two that divides a number other than zero.
  static long double lowest_bit(T number) {
    using Bits = sparse::BitsOf<T>;
    constexpr Bits fraction = (Bits{1} << (std::numeric_limits<T>::digits - 1)) - 1;
    const T magnitude = std::abs(number);
    const auto bits = std::bit_cast<Bits>(magnitude);
    return (bits & fraction) == 0 ? magnitude : magnitude - std::bit_cast<T>(bits & (bits - 1));
  }

  /// Whether T holds every multiple of a power of two, up to `most`.
  static bool holds_multiples(long double quantum, long double most) {
    return quantum >= least && most * unit_roundoff <= quantum;
  }

  long double positive_ = 0;
  long double negative_ = 0;
  long double quantum_ = std::numeric_limits<long double>::max();  ///< It divides every product.
  sparse::Index terms_ = 0;                                        ///< Those that are not zero.
  bool exact_products_ = true;
};

}  // namespace seedjudge::spgemm
