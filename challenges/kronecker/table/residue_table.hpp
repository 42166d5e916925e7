#pragma once

#include "challenges/kronecker/characters.hpp"
#include "challenges/kronecker/table/modulus.hpp"
#include "common/system/memory.hpp"

// A coefficient is recovered from two results. Products of int8 residues give it modulo M, a product of up to three
// primes. Double-precision products over a few heavy classes, those with the largest centraliser order z, estimate it
// with an error below M / 2.
namespace seedjudge::kronecker {

/// Rows of the character table, both as residues and as doubles. The values of one class are contiguous.
struct ResidueTable {
  /// Rows may repeat. Takes as few primes and heavy classes as keep the error bound under M / 2.
  static ResidueTable make(std::span<const Partition> rows, const Characters& characters, const Context& context);
  [[nodiscard]] ResidueTable with_rows(std::span<const std::uint32_t> chosen) const;

  [[nodiscard]] const std::int8_t* residues_at(int prime, std::size_t column) const {
    return residues.data() + (prime * classes + column) * stride;
  }
  [[nodiscard]] std::size_t heavy_classes() const { return heavy[0].size() + heavy[1].size(); }

  std::size_t stride = 0;  ///< The number of rows, padded with zeros to whole tiles.
  std::size_t classes = 0;
  std::uint32_t parity_begin[3] = {};  ///< The even classes come first, then the odd.
  Modulus modulus;
  Array<std::int8_t> residues;       ///< By prime, class and row; centred.
  std::vector<std::int8_t> factors;  ///< By prime and class: 1 / (z * cofactor).

  /// The characters on the classes with the largest z, by class and row, and those classes' 1 / z. The identity is
  /// stored first, but its term is added last.
  Array<double> magnitudes;
  std::vector<double> inverse_z;
  std::vector<std::uint32_t> heavy[2];  ///< The heavy classes in use, except the identity, by parity.

  /// Each row's sum of |χ|³ / z. A coefficient's cube is at most the product of its three rows' sums.
  std::vector<double> cube_sums;
  double error_bound = 0;  ///< Bounds the error of an estimate that uses all the heavy classes.

  /// Most triples need far fewer heavy classes. Depth d uses those with a rank below `rank_at_depth(d)`, and suffices
  /// for a triple if the product of its rows' `tails` at that depth is at most `tails_allowed`. The last depth uses
  /// them all.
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
