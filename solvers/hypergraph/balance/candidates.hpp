#pragma once

#include "solvers/hypergraph/phases.hpp"

namespace seedjudge::hypergraph {

/// What may be done to restore the balance.
enum class Remedy {
  moves,      ///< The cheapest single moves. A finer level can do what they leave undone.
  repacking,  ///< All that `rebalance` does.
};

/// Restores each candidate's balance if it can, counts its exact cost, and sorts the candidates. It skips those that
/// are already exact and valid.
Population rebalance_candidates(const Problem& problem, Population population, Remedy remedy, std::uint64_t seed,
                                ThreadPool& threads, const Budget& budget);

}  // namespace seedjudge::hypergraph
