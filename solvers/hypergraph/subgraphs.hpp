#pragma once

#include <span>
#include <vector>

#include "solvers/hypergraph/problem.hpp"

namespace seedjudge::hypergraph {

struct Subgraph {
  Hypergraph graph;
  std::vector<NodeId> nodes;  ///< What each node is in the whole hypergraph.
};

/// Cuts a hypergraph into the pieces that `piece_of` gives its nodes; nodes of a piece past the last are left out.
/// While no part spans two pieces, the whole cost is a constant plus the costs of the pieces.
std::vector<Subgraph> split(const Hypergraph& graph, Objective objective, std::span<const std::uint32_t> piece_of,
                            std::uint32_t pieces);

}  // namespace seedjudge::hypergraph
