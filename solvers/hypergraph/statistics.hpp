#pragma once

#include "solvers/hypergraph/problem.hpp"

// Most of these are estimates from a fixed sample of nodes, so they cost little and repeat exactly.
namespace seedjudge::hypergraph {

/// The size of the change in cost that moving one node usually makes: the unit of temperature. It is positive.
double typical_move_cost(const Hypergraph& graph);

/// Shares of the nodes. The defaults stand for a random partition.
struct Mobility {
  double on_boundary = 1;  ///< Those with a neighbour in another part.
  double loose = 0.5;      ///< Those that some other part would suit as well as their own.
};
Mobility mobility_of(const Hypergraph& graph, const Partition& partition, ThreadPool& threads);

/// Whether the average edge is so large that few single moves change the cost.
bool has_large_edges(const Hypergraph& graph);

/// Four times the average degree. Nodes of a higher degree are hubs.
std::size_t hub_threshold(const Hypergraph& graph);

/// The share of pins that belong to hubs.
double hub_share(const Hypergraph& graph);

/// Among the 32 nodes of highest degree, the share of pairs that have a small edge in common. It is high where hubs
/// form one core, and low where each leads a cluster of its own.
double hub_cohesion(const Hypergraph& graph);

/// The share of nodes that have two small edges in common with some neighbour that is no hub. Local structure makes
/// that common, and chance does not.
double overlap_share(const Hypergraph& graph);

}  // namespace seedjudge::hypergraph
