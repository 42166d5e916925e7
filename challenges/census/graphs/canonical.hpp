#pragma once

#include <array>
#include <cstdint>

#include "challenges/census/graphs/graph.hpp"

namespace seedjudge::census {

/// What nauty knows of a graph.
struct Canonical {
  Graph form;                                     ///< The same for isomorphic graphs, and only for them.
  std::array<std::uint8_t, max_vertices> orbit;   ///< By vertex of the graph: the lowest one that it can be mapped to.
  std::array<std::uint8_t, max_vertices> origin;  ///< By vertex of the form: the graph's vertex.
  std::uint64_t labellings;                       ///< n!/|Aut|
};

/// Any thread may call it.
Canonical canonical(const Graph& graph);

}  // namespace seedjudge::census
