#pragma once

#include <optional>

#include "common/random.hpp"
#include "solvers/hypergraph/several_weights/demands.hpp"

namespace seedjudge::hypergraph {

/// Packs where single moves cannot: parts that miss a limit trade up to two free nodes each way with other parts.
/// It ignores the edges and its work is bounded. Nothing if some limit is still missed.
std::optional<Partition> pack_by_exchanges(const Problem& problem, const Demands& demands, Partition partition,
                                           Random& random);

}  // namespace seedjudge::hypergraph
