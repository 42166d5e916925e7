#pragma once

#include "solvers/hypergraph/problem.hpp"

namespace seedjudge::hypergraph {

/// TIG's kind of recursive bisection, for weights and any number of parts. It takes O(pins * log(parts)) and is only
/// roughly balanced where nodes have weights.
Partition greedy_partition(const Problem& problem);

}  // namespace seedjudge::hypergraph
