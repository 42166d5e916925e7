#pragma once

#include <cstddef>
#include <cstdint>

#include "challenges/kronecker/partitions.hpp"
#include "common/system/compiler.hpp"

// The sums that every solver of a table computes, on the CPU or the GPU. Conjugating two of a triple's partitions does
// not change its coefficient, so solvers visit only triples i >= j >= k of representatives, one from each conjugate
// pair. Each such triple has two values: `plus`, with an even number of them conjugated, and `minus`, with an odd
// number.
namespace seedjudge::kronecker {

/// Products are computed in square tiles, with this many values of j and of k.
inline constexpr std::uint32_t tile_side = 256;
/// A slab holds the triples with the same i. A band is this many consecutive slabs.
inline constexpr std::uint32_t band_slabs = 32;

constexpr std::size_t padded_to_tiles(std::size_t rows) { return divide_up(rows, tile_side) * tile_side; }

SEEDJUDGE_HOST_DEVICE constexpr std::uint32_t triangle(std::uint32_t side) { return side * (side + 1) / 2; }

/// The data about a representative that `Tally` needs.
struct RowKey {
  std::uint64_t salt;    ///< Odd and pseudo-random.
  std::uint64_t degree;  ///< Modulo 2^64.
  std::uint32_t paired;  ///< 1 if its conjugate is another partition, and in the table.
};

/// How many triples of partitions have one of the two values.
struct Weight {
  std::uint32_t unordered;
  std::uint32_t ordered;
};

/// Counts the distinct orderings of three sorted items, given whether the first two and the last two are equal.
SEEDJUDGE_HOST_DEVICE constexpr std::uint32_t orderings(bool first_two, bool last_two) {
  return first_two && last_two ? 1 : first_two || last_two ? 3 : 6;
}

/// Flags that together form the `pattern` of a triple of representatives, which alone determines its weights.
inline constexpr unsigned i_paired = 1;
inline constexpr unsigned j_paired = 2;
inline constexpr unsigned k_paired = 4;
inline constexpr unsigned i_is_j = 8;
inline constexpr unsigned j_is_k = 16;
inline constexpr unsigned pattern_count = 32;

/// Counts the triples that have the `plus` or `minus` value, by trying each way to conjugate the paired
/// representatives.
SEEDJUDGE_HOST_DEVICE constexpr Weight weight_of(unsigned pattern, unsigned minus) {
  Weight weight{0, 0};
  for (unsigned conjugated = 0; conjugated < 8; ++conjugated) {
    const unsigned i = conjugated & 1;
    const unsigned j = conjugated >> 1 & 1;
    const unsigned k = conjugated >> 2;
    const bool first_two = (pattern & i_is_j) != 0;
    const bool last_two = (pattern & j_is_k) != 0;
    if ((conjugated & ~pattern) != 0 || (i ^ j ^ k) != minus || (first_two && i < j) || (last_two && j < k)) continue;
    ++weight.unordered;
    weight.ordered += orderings(first_two && i == j, last_two && j == k);
  }
  return weight;
}

/// Sums over triples of partitions. None depends on the order of adding.
struct Tally {
  std::uint32_t nonzero = 0;
  std::uint32_t checksum = 0;
  std::uint64_t squares = 0;    ///< The sum of g² over ordered triples.
  std::uint64_t by_degree = 0;  ///< The sum of g times the three degrees, over ordered triples.

  /// `low` is g modulo 2^64. `salt` is the sum of the three rows' salts, and `degrees` the product of their degrees.
  SEEDJUDGE_HOST_DEVICE void add(std::uint64_t low, bool is_nonzero, Weight weight, std::uint64_t salt,
                                 std::uint64_t degrees) {
    nonzero += is_nonzero ? weight.unordered : 0;
    checksum += weight.unordered * static_cast<std::uint32_t>(low * salt >> 32);
    const std::uint64_t weighted = low * weight.ordered;
    squares += weighted * low;
    by_degree += weighted * degrees;
  }
  SEEDJUDGE_HOST_DEVICE void add(const Tally& other) {
    nonzero += other.nonzero;
    checksum += other.checksum;
    squares += other.squares;
    by_degree += other.by_degree;
  }
};

/// One of the two values of representatives i >= j >= k.
struct Place {
  std::uint32_t i = 0;
  std::uint32_t j = 0;
  std::uint32_t k = 0;
  std::uint32_t minus = 0;

  [[nodiscard]] SEEDJUDGE_HOST_DEVICE std::uint64_t rank() const {
    return ((std::uint64_t{i} << 16 | j) << 16 | k) << 1 | minus;
  }
};

/// The largest value so far. Ties go to the place with the lowest rank.
struct Peak {
  Wide value = -1;
  Place place;

  SEEDJUDGE_HOST_DEVICE void offer(const Peak& other) {
    if (other.value > value || (other.value == value && other.place.rank() < place.rank())) *this = other;
  }
};

/// A unit is the smallest piece that the verifier recomputes: one band of slabs, with `side` values of j and `side`
/// values of k. Units are numbered by band, then j, then k.
struct UnitGrid {
  std::uint32_t side;
  const std::uint32_t* first_of_band;

  [[nodiscard]] SEEDJUDGE_HOST_DEVICE std::uint32_t unit_at(std::uint32_t i, std::uint32_t j, std::uint32_t k) const {
    return first_of_band[i / band_slabs] + triangle(j / side) + k / side;
  }
};

/// Identifies a partition of the table: twice the index of its representative, plus 1 if it is the conjugate.
using Member = std::uint32_t;

/// For solvers that go through the triples of partitions one by one.
struct Entry {
  Place place;
  std::uint32_t ordered;

  SEEDJUDGE_HOST_DEVICE static Entry of(Member a, Member b, Member c) {
    const Member high = a > b ? (a > c ? a : c) : (b > c ? b : c);
    const Member low = a < b ? (a < c ? a : c) : (b < c ? b : c);
    const Member middle = a + b + c - high - low;
    return {{high / 2, middle / 2, low / 2, (a ^ b ^ c) & 1}, orderings(high == middle, middle == low)};
  }
  [[nodiscard]] SEEDJUDGE_HOST_DEVICE Tally tally(Wide value, const RowKey* keys) const {
    Tally own;
    own.add(static_cast<std::uint64_t>(value), value != 0, {1, ordered},
            keys[place.i].salt + keys[place.j].salt + keys[place.k].salt,
            keys[place.i].degree * keys[place.j].degree * keys[place.k].degree);
    return own;
  }
};

}  // namespace seedjudge::kronecker
