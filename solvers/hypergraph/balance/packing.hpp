#pragma once

#include "common/random.hpp"
#include "solvers/hypergraph/problem.hpp"

// Bin packing: these look at node weights alone, and leave fixed nodes in their parts.
namespace seedjudge::hypergraph {

/// Moves only nodes that overfill their part even without its lighter nodes. Those can then be moved singly.
Partition spread_heavy_nodes(const Problem& problem, Partition partition);

enum class Fit { loosest, tightest };

/// Packs from nothing, each node into the part with the most room, or with the least that is enough.
Partition pack_heaviest_first(const Problem& problem, Fit fit);

/// Trades sets of nodes between pairs of parts until all are within the limits or no trade has helped for long.
Partition exchange_nodes(const Problem& problem, Partition partition, Random& random);

}  // namespace seedjudge::hypergraph
