#pragma once

#include "challenges/hypergraph/instance.hpp"

namespace seedjudge::hypergraph {

/// Throws InputError if a total node weight or the largest possible km1 passes `max_weight`.
void require_bounded_weights(const Hypergraph& graph);

/// Throws an InputError that names the cause if counting proves that no partition can keep the rules. With weights,
/// the full question is bin packing, so an instance that passes may still have no solution. `search_for_packing` goes
/// further, and takes longer.
void require_feasible(const Hypergraph& graph, const Rules& rules);

}  // namespace seedjudge::hypergraph
