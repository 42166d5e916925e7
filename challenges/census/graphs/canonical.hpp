#pragma once

#include <array>
#include <cstdint>

#include "challenges/census/graphs/graph.hpp"

namespace seedjudge::census {

/// A graph's canonical labelling and symmetries, computed by nauty.
struct Canonical {
  Graph form;                                     ///< The same for isomorphic graphs, and only for them.
  std::array<std::uint8_t, max_vertices> orbit;   ///< For each vertex, the lowest vertex in its orbit.
  std::array<std::uint8_t, max_vertices> origin;  ///< Maps each vertex of `form` to the original vertex.
  std::uint64_t labellings;                       ///< The number of distinct labellings, n! / |Aut|.
};

/// Any thread may call it.
Canonical canonical(const Graph& graph);

}  // namespace seedjudge::census
