#pragma once

#include "challenges/sparse/generator/irregular_families.hpp"
#include "challenges/sparse/generator/recipe.hpp"
#include "common/context.hpp"

namespace seedjudge::sparse {

/// Canonical CSR, or dense for that family. The bytes depend on neither the device nor the threads.
Matrix generate_matrix(const Recipe& recipe, const Context& context);

// The rest is shared by the two devices' generators, which make float32.

Matrix generate_on_gpu(const Recipe& recipe);

Draft<float> dense_draft(const Recipe& recipe);
/// `lengths` has each row's length and one extra element. It is converted to the offsets in place.
Draft<float> sparse_draft(const Recipe& recipe, const Array<Index>& lengths);

/// Calls build(rows) with the row rule of a family other than rmat and dense.
template <class Build>
Matrix with_rows_of(const Recipe& recipe, Build build) {
  if (recipe.family == Family::uniform) return build(UniformRows{recipe.seed, recipe.cols});
  if (recipe.family == Family::stencil) return build(StencilRows{recipe.size});
  if (recipe.family == Family::fem) return build(FemRows{recipe.seed, recipe.size});
  if (recipe.family == Family::road) return build(RoadRows{recipe.seed, recipe.size});
  if (recipe.family == Family::web) return build(WebRows{recipe.seed, recipe.size});
  if (recipe.family == Family::circuit) return build(CircuitRows{recipe.seed, recipe.size});
  return build(RandomRows{recipe.seed, recipe.cols, recipe.mean_row_length()});
}

}  // namespace seedjudge::sparse
