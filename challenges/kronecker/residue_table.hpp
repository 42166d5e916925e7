#pragma once

#include "challenges/kronecker/characters.hpp"
#include "common/host_device.hpp"
#include "common/memory.hpp"

// A coefficient is found from two sides. Products of int8 residues give it modulo M, a product of up to three primes.
// Double-precision products over the few heavy classes, those of largest z, give it to within less than M / 2.
namespace seedjudge::kronecker {

inline constexpr int max_primes = 3;
SEEDJUDGE_HOST_DEVICE constexpr int prime_at(int index) { return index == 0 ? 251 : index == 1 ? 241 : 239; }

/// The residue nearest to zero, for |value| < 2^30.
SEEDJUDGE_HOST_DEVICE constexpr int centred(int value, int prime) {
  const auto inverse = static_cast<int>(((std::int64_t{1} << 38) + prime / 2) / prime);
  return value - prime * static_cast<int>((std::int64_t{value} * inverse + (std::int64_t{1} << 37)) >> 38);
}

/// A centred residue over its prime, in units of 2^-16. It turns reducing a product with that residue into a shift.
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
  std::int32_t cofactors[max_primes] = {};  ///< M over each prime.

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

/// A `Decoded::rounded` below this times another's belongs to a smaller coefficient.
inline constexpr double rounding_slack = 1 - 0x1p-50;

/// Some rows of the character table in the two forms that the products need. Each class's values lie together.
struct ResidueTable {
  /// Rows may repeat. Takes as few primes and heavy classes as keep the error bound under M / 2.
  static ResidueTable make(std::span<const Partition> rows, const Characters& characters, const Context& context);
  [[nodiscard]] ResidueTable with_rows(std::span<const std::uint32_t> chosen) const;

  [[nodiscard]] const std::int8_t* residues_at(int prime, std::size_t column) const {
    return residues.data() + (prime * classes + column) * stride;
  }
  [[nodiscard]] std::size_t heavy_classes() const { return heavy[0].size() + heavy[1].size(); }

  std::size_t stride = 0;  ///< The rows, and zeros up to a whole tile.
  std::size_t classes = 0;
  std::uint32_t parity_begin[3] = {};  ///< The even classes come first, then the odd.
  Modulus modulus;
  Array<std::int8_t> residues;       ///< By prime, class and row; centred.
  std::vector<std::int8_t> factors;  ///< By prime and class: 1 / (z * cofactor).

  /// The classes of largest z, by class and row, and their 1 / z. The identity is first, and is added last.
  Array<double> magnitudes;
  std::vector<double> inverse_z;
  std::vector<std::uint32_t> heavy[2];  ///< Those that are used, but for the identity, by parity.

  std::vector<double>
      cube_sums;           ///< By row: the sum of |χ|³ / z. A coefficient's cube is at most the product of three.
  double error_bound = 0;  ///< Of every estimate that takes all the heavy classes.

  /// Most triples need far fewer. Depth d takes those below rank `rank_at_depth(d)`, and is deep enough for a triple if
  /// the product of its rows' tails there is at most `tails_allowed`. The last depth takes them all.
  [[nodiscard]] std::size_t rank_at_depth(std::size_t depth) const {
    return 1 + heavy_classes() * (depth + 1) / depths;
  }
  static constexpr std::size_t depths = 32;
  Array<double> tails;  ///< By depth and row: the cube sum over the classes that are left out.
  double tails_allowed = 0;
};

/// 1 / z, rounded.
double inverse_centraliser(Partition cycle_type);

}  // namespace seedjudge::kronecker
