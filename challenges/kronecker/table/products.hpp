#pragma once

#include "challenges/kronecker/jobs.hpp"
#include "challenges/kronecker/table/residue_table.hpp"
#include "common/system/clock.hpp"

// Computes exact coefficients on the CPU. The tuned solver and the verifier both use this code, but each builds its own
// `ResidueTable`.
namespace seedjudge::kronecker {

enum class Instructions { portable, avx2, avx512_vnni };

/// Returns the widest instruction set that this processor supports.
Instructions best_instructions();

struct Counted {
  std::vector<Tally> tallies;  ///< One for each box.
  Peak peak;
};

/// Lays out a block's three lists as the rows of one table, each starting at a tile boundary.
struct BlockRows {
  explicit BlockRows(const BlockJob& job);

  std::vector<Partition> rows;
  Box box;
};

struct Products {
  const ResidueTable& table;
  const Context& context;
  Instructions instructions = best_instructions();

  /// Tallies the part of each box where i >= j >= k. The ranges j and k must start at a tile boundary.
  [[nodiscard]] Counted count(std::span<const Box> boxes, std::span<const RowKey> keys) const;
  /// Every coefficient of a box, with k running fastest.
  [[nodiscard]] Array<Wide> values(const Box& box) const;
};

/// Estimates the time that one core of this processor takes to tally every unit.
Seconds cost_of_all_units(const TableJob& job);

/// Every coefficient of a small table, at its `csv_slot`.
Array<Wide> list_table(const Layout& layout, const Context& context);

/// The index of the triple of partitions a <= b <= c, which are positions in `Layout::partitions`.
constexpr std::size_t csv_slot(std::size_t a, std::size_t b, std::size_t c) {
  return triples_among(c) + b * (b + 1) / 2 + a;
}

}  // namespace seedjudge::kronecker
