#pragma once

#include <optional>

#include "solvers/hypergraph/search/plan.hpp"

namespace seedjudge::hypergraph {

/// Carries out a plan with the given phases. Given a `start`, it improves that instead of partitioning afresh, and
/// returns nothing worse. The result is valid and its score is its exact cost; there is none if no packing was found.
std::optional<Candidate> search(const Problem& problem, const Phases& phases, const Plan& plan,
                                const std::optional<Partition>& start, std::uint64_t seed, const Context& context,
                                Budget budget);

}  // namespace seedjudge::hypergraph
