#pragma once

#include <optional>

#include "solvers/hypergraph/phases.hpp"

namespace seedjudge::hypergraph {

/// Whether trying every partition takes no more than some milliseconds.
bool is_tiny(const Problem& problem);

/// An optimal partition of a tiny problem, or nothing if none is valid.
std::optional<Candidate> try_every_partition(const Problem& problem);

}  // namespace seedjudge::hypergraph
