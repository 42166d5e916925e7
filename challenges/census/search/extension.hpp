#pragma once

#include <cstdint>
#include <functional>
#include <vector>

#include "challenges/census/graphs/graph.hpp"
#include "common/context.hpp"

// Enumerates isomorphism classes as a tree, by McKay's canonical augmentation. A graph's parent is the graph without
// one of its vertices of least degree, chosen independently of the labelling. So each class is reached once, subtrees
// can be explored independently, and no level of the tree is stored.
namespace seedjudge::census {

/// The size of the colourable graphs to search for. Their ancestors in the tree are also tested with `vertices`
/// colours.
struct Goal {
  int vertices = 0;
  int least_edges = 0;
  int most_edges = 0;
};

/// Returns the canonical forms of the children that could lead to the goal, in ascending order. A few may be
/// uncolourable, because only the bounds are tried: keeping those costs less than deciding every child exactly.
std::vector<Graph> children_of(const Graph& parent, const Goal& goal, Progress& progress = Progress::silent());
std::vector<Graph> children_of(const std::vector<Graph>& parents, const Goal& goal, const Context& context);

/// A graph's unit is determined by one of its small ancestors, whatever the goal's number of edges. Shards are ranges
/// of units, and the verifier samples units.
inline constexpr std::uint32_t unit_count = 4096;
std::uint32_t unit_of(const Graph& graph);

/// Returns the ancestors that determine the units, indexed by unit.
std::vector<std::vector<Graph>> roots_by_unit(const Goal& goal, const Context& context);

/// Calls `found` with each descendant of the goal's size that no bound refutes, until it returns false. `goal` is
/// called at every step, so the caller can tighten it during the search.
bool explore(const Graph& root, const std::function<Goal()>& goal, const std::function<bool(const Graph&)>& found,
             Progress& progress = Progress::silent());

/// Returns the edge count of the densest colourable graph that a beam search finds. This is a lower bound on the
/// maximum M(n), and often equals it.
int edges_within_reach(int vertices, Progress& progress = Progress::silent());

}  // namespace seedjudge::census
