#pragma once

#include <cstdint>
#include <functional>
#include <vector>

#include "challenges/census/graphs/graph.hpp"
#include "common/context.hpp"

// The tree of isomorphism classes, by McKay's canonical augmentation. A graph's parent is what remains without one of
// its vertices of least degree, chosen whatever the labelling. So each class is reached once, subtrees need no word of
// each other, and no level is ever stored.
namespace seedjudge::census {

/// The graphs sought: colourable, with so many vertices and edges. Their ancestors get the same number of colours.
struct Goal {
  int vertices = 0;
  int least_edges = 0;
  int most_edges = 0;
};

/// The canonical forms of the children that could lead to the goal, in ascending order. A few may be
/// uncolourable: only bounds are tried, as those few cost less than an exact search of all would.
std::vector<Graph> children_of(const Graph& parent, const Goal& goal, Progress& progress = Progress::silent());
std::vector<Graph> children_of(const std::vector<Graph>& parents, const Goal& goal, const Context& context);

/// Graphs with the same ancestor of a few vertices belong to one unit, whatever the goal's number of edges. Units are
/// what shards share out and the verifier samples.
inline constexpr std::uint32_t unit_count = 4096;
std::uint32_t unit_of(const Graph& graph);

/// Those ancestors, by unit.
std::vector<std::vector<Graph>> roots_by_unit(const Goal& goal, const Context& context);

/// Calls `found` with each descendant of the goal's size that no bound refutes, until it returns false. `goal` is asked
/// at every step, so it may become stricter.
bool explore(const Graph& root, const std::function<Goal()>& goal, const std::function<bool(const Graph&)>& found,
             Progress& progress = Progress::silent());

/// The edges of the densest colourable graph that a beam search finds: a lower bound on M(n), and often M(n) itself.
int edges_within_reach(int vertices, Progress& progress = Progress::silent());

}  // namespace seedjudge::census
