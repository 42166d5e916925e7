#pragma once

#include <cmath>

#include "challenges/sparse/generator/recipe.hpp"
#include "solvers/estimates.hpp"

namespace seedjudge::sparse {

/// Estimates generating a track's seeded matrix, or both factors if the track has the key `inner`.
inline Estimate estimate_generating(const Settings& track) {
  constexpr Seconds per_entry{20e-9};
  constexpr Seconds per_dense_entry{5e-9};
  constexpr Seconds per_sorted_edge{200e-9};
  constexpr double regular_row_length = 32;
  constexpr double irregular_row_length = 4;
  constexpr double edges_per_row = 16;
  constexpr double entry_bytes = sizeof(Index) + sizeof(float);
  const Recipe recipe = read_recipe(track, Seed{}, {});
  const double rows = recipe.rows;
  if (recipe.family == Family::rmat)
    return {rows * edges_per_row * per_sorted_edge, rows * edges_per_row * entry_bytes};
  double entries = rows * (recipe.family < Family::rmat ? regular_row_length : irregular_row_length);
  if (recipe.is_rectangular()) {
    const double places = track.has("inner")
                              ? (rows + recipe.cols) * static_cast<double>(track.integer("inner", 0, max_dimension))
                              : rows * recipe.cols;
    const double density =
        std::ldexp(static_cast<double>(recipe.mean_row_length()), -32) / std::max(recipe.cols, Index{1});
    entries = places * density;
  }
  if (recipe.family == Family::dense) return {entries * per_dense_entry, entries * sizeof(float)};
  return {entries * per_entry, entries * entry_bytes};
}

}  // namespace seedjudge::sparse
