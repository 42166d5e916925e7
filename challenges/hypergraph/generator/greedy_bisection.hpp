#pragma once

#include "challenges/hypergraph/instance.hpp"
#include "common/system/threads.hpp"

namespace seedjudge::hypergraph {

/// TIG's baseline: halves the nodes by id, then bisects greedily five times, into 64 parts. `incident` lists the edges
/// of each node. A node with no edge does not count towards any part's size, and gets `free_node`.
Partition greedy_bisection(const IdLists& incident, EdgeId edges, ThreadPool& threads);

}  // namespace seedjudge::hypergraph
