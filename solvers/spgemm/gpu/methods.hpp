#pragma once

#include "solvers/sparse/extent.hpp"

// A row of the product is a weighted sum of rows of B, which these files call its factors. Their number, their lengths
// and their columns determine the method that computes the row.
namespace seedjudge::spgemm {

using sparse::Extent;
using sparse::Index;

enum class Method : std::uint8_t { none, tiny, packed, clustered, short_row, heavy };

/// A row with more products or factors than a tile holds. dense_rows.cuh, cut_rows.cuh or sorted_rows.hpp computes it.
struct HeavyRow {
  Index row;
  Extent factors;
  Index products;
  Extent columns;  ///< The half-open range that holds the row's columns.
};

}  // namespace seedjudge::spgemm
