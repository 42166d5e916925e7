#pragma once

#include "solvers/sparse/extent.hpp"

// A row of the product adds up rows of B, its factors. Their number, their lengths and where their columns lie decide
// how the row is made.
namespace seedjudge::spgemm {

using sparse::Extent;
using sparse::Index;

enum class Method : std::uint8_t { none, tiny, packed, clustered, short_row, heavy };

/// A row with more products or factors than a tile holds. It is dense, cut into pieces, or sorted.
struct HeavyRow {
  Index row;
  Extent factors;
  Index products;
  Extent columns;  ///< From the first to past the last.
};

}  // namespace seedjudge::spgemm
