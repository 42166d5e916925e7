#pragma once

#include <optional>

#include "solvers/budget.hpp"
#include "solvers/hypergraph/problem.hpp"
#include "solvers/hypergraph/search/search.hpp"

// Partitioning of nodes that have several weights, on the CPU. A result is valid. If none is found, a SolverError
// names the part and the kind of weight that the best attempt failed on.
namespace seedjudge::hypergraph {

/// Given a `start`, it improves that instead of partitioning afresh, and returns nothing worse.
Partition partition_by_all_weights(const Problem& problem, const std::optional<Partition>& start, Effort effort,
                                   std::uint64_t seed, ThreadPool& threads, Budget budget, const Saver& save = {});

/// Moves nodes until every part is within its limits.
Partition rebalance_all_weights(const Problem& problem, const Partition& start, std::uint64_t seed);

}  // namespace seedjudge::hypergraph
