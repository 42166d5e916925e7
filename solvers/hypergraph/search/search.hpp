#pragma once

#include <optional>

#include "solvers/hypergraph/search/plan.hpp"

namespace seedjudge::hypergraph {

/// It gets each valid partition that is better than those before it, one call at a time. It may be empty.
using Saver = std::function<void(const Partition&)>;

/// Carries out a plan with the given phases. Given a `start`, it improves that instead of partitioning afresh, and
/// returns nothing worse. The result is valid and its score is its exact cost; there is none if no packing was found.
std::optional<Candidate> search(const Problem& problem, const Phases& phases, const Plan& plan,
                                const std::optional<Partition>& start, std::uint64_t seed, const Context& context,
                                Budget budget, const Saver& save = {});

}  // namespace seedjudge::hypergraph
