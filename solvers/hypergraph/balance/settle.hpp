#pragma once

#include "solvers/hypergraph/phases.hpp"

namespace seedjudge::hypergraph {

/// Turns candidates into valid partitions whose scores are exact costs: spare room goes to the moves that gain most,
/// the balance is restored, and then some sweeps take moves that keep it and cost nothing or less. Candidates for
/// which no packing was found are dropped. Once the budget is spent, only the balance is seen to.
Population settle(const Problem& problem, Population population, std::uint32_t descent_sweeps, std::uint64_t seed,
                  ThreadPool& threads, const Budget& budget);

}  // namespace seedjudge::hypergraph
