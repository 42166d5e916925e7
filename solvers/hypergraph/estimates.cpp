#include "solvers/estimates.hpp"

#include "challenges/hypergraph/challenge.hpp"
#include "challenges/hypergraph/generator/generator.hpp"

namespace seedjudge::hypergraph {
namespace {

/// Each edge draws a number for each node, and there are about as many nodes as edges.
Estimate estimate_generating(const Settings& track) {
  constexpr Seconds per_draw{0.1e-9};
  const auto edges = static_cast<double>(track.integer("n_h_edges", min_seeded_edges, max_seeded_edges));
  return {edges * edges * per_draw};
}

// The two devices find different partitions, so solving has no estimate.
const EstimatesRegistration<Partitioning> estimates{{.generating = estimate_generating}};

}  // namespace
}  // namespace seedjudge::hypergraph
