#pragma once

#include "solvers/hypergraph/phases.hpp"

namespace seedjudge::hypergraph {

/// What may be done to restore the balance.
enum class Remedy {
  moves,      ///< The cheapest single moves. What they leave undone, a finer level can do.
  repacking,  ///< All that `rebalance` does.
};

/// Makes the candidates exact and, if it can, valid, and sorts them. Those that are both already cost nothing.
Population settle(const Problem& problem, Population population, Remedy remedy, std::uint64_t seed, ThreadPool& threads,
                  const Budget& budget);

}  // namespace seedjudge::hypergraph
