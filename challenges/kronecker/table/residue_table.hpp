#pragma once

#include "challenges/kronecker/characters.hpp"
#include "challenges/kronecker/table/modulus.hpp"
#include "common/system/memory.hpp"

// A coefficient is found from two sides. Products of int8 residues give it modulo M, a product of up to three primes.
// Double-precision products over the few heavy classes, those of largest z, give it to within less than M / 2.
namespace seedjudge::kronecker {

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

  /// By row: the sum of |χ|³ / z. A coefficient's cube is at most the product of three.
  std::vector<double> cube_sums;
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
