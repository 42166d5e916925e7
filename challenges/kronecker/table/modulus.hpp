#pragma once

#include <cstdint>

#include "challenges/kronecker/partitions.hpp"
#include "common/system/compiler.hpp"

// The arithmetic modulo M, a product of up to three small primes, that the CPU and the GPU share.
namespace seedjudge::kronecker {

inline constexpr int max_primes = 3;
SEEDJUDGE_HOST_DEVICE constexpr int prime_at(int index) { return index == 0 ? 251 : index == 1 ? 241 : 239; }

/// 1 / prime, in units of 2^-38.
SEEDJUDGE_HOST_DEVICE constexpr int reciprocal_of(int prime) {
  return static_cast<int>(((std::int64_t{1} << 38) + prime / 2) / prime);
}

/// The residue nearest to zero, for |value| < 2^30.
SEEDJUDGE_HOST_DEVICE constexpr int centred(int value, int prime) {
  return value - prime * static_cast<int>((std::int64_t{value} * reciprocal_of(prime) + (std::int64_t{1} << 37)) >> 38);
}

/// Returns residue / prime in units of 2^-16. With it, a product with that residue can be reduced without a division.
SEEDJUDGE_HOST_DEVICE constexpr std::int16_t fraction_of(int residue, int prime) {
  return static_cast<std::int16_t>((residue * 65536 + (residue < 0 ? -prime : prime) / 2) / prime);
}

/// A coefficient, as quotient * M + rest.
struct Decoded {
  std::int64_t quotient;
  std::int32_t rest;
  double rounded;  ///< Exact below 2^52.
};

struct Modulus {
  int primes = 0;
  std::int32_t product = 1;
  double inverse = 1;
  std::int32_t cofactors[max_primes] = {};  ///< M divided by each prime.

  /// The one number that is congruent to `rest` and within M / 2 of `estimate`.
  [[nodiscard]] SEEDJUDGE_HOST_DEVICE Decoded decode(double estimate, std::int32_t rest) const {
    constexpr double shifter = 0x1.8p52;  // Adding it rounds to a whole number, and leaves that in the low bits.
    constexpr std::int64_t shifter_bits = 0x4338'0000'0000'0000;
    const double shifted = (estimate - rest) * inverse + shifter;
    return {__builtin_bit_cast(std::int64_t, shifted) - shifter_bits, rest, (shifted - shifter) * product + rest};
  }
  [[nodiscard]] SEEDJUDGE_HOST_DEVICE Wide exact(Decoded value) const {
    return Wide{value.quotient} * product + value.rest;
  }
  [[nodiscard]] SEEDJUDGE_HOST_DEVICE std::uint64_t low_bits(Decoded value) const {
    return static_cast<std::uint64_t>(value.quotient) * static_cast<std::uint32_t>(product) + value.rest;
  }
};

/// If one `Decoded::rounded` is less than another times this factor, its exact coefficient is smaller too.
inline constexpr double rounding_slack = 1 - 0x1p-50;

}  // namespace seedjudge::kronecker
