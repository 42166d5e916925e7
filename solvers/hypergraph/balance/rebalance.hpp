#pragma once

#include "common/random.hpp"
#include "solvers/hypergraph/partition_state.hpp"

namespace seedjudge::hypergraph {

/// Goes as far towards a valid partition as the cheapest single moves can, and returns whether it got there.
bool rebalance_by_moves(PartitionState& state, ThreadPool& threads);

/// Makes the partition valid, by the cheapest moves where single moves can do it and by repacking where they cannot.
/// Returns false if no packing was found. Deciding that there is none is NP-hard, so the search is bounded.
[[nodiscard]] bool rebalance(PartitionState& state, Random& random, ThreadPool& threads);

/// Tells the user that `rebalance` failed.
[[noreturn]] void fail_to_pack(const Rules& rules);

}  // namespace seedjudge::hypergraph
