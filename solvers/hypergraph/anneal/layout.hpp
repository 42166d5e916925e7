#pragma once

#include <array>
#include <cstdint>
#include <vector>

#include "common/system/compiler.hpp"
#include "common/system/threads.hpp"
#include "solvers/hypergraph/anneal/heat_bath.hpp"
#include "solvers/hypergraph/problem.hpp"

namespace seedjudge::hypergraph::anneal {

// A replica keeps a row per edge: for each part, the pins there, less the number of other pins that a node must find
// in a part for the edge to cost it nothing (1 for km1, all of them for cut). So under either objective an edge
// favours the parts whose count, without the node itself, is not negative.
// Narrow rows hold a byte per part, which the GPU offsets by `narrow_zero`. The few larger edges have wide rows of
// 32-bit counts.
inline constexpr std::uint32_t largest_narrow_edge = 127;
/// Only edges with wide rows are tamed, so where that is asked for, all edges above this size get one.
inline constexpr std::uint32_t largest_untamed_edge = 24;
inline constexpr std::uint32_t narrow_zero = 128;

struct alignas(16) Node {
  std::uint32_t first;       ///< Its incidences with narrow rows,
  std::uint32_t first_wide;  ///< then those with wide rows,
  std::uint32_t end;         ///< up to here.
  std::uint32_t weight : 31;
  std::uint32_t is_fixed : 1;

  [[nodiscard]] SEEDJUDGE_HOST_DEVICE std::uint32_t degree() const { return end - first; }
};

struct alignas(8) Incidence {
  std::uint32_t row;
  std::int32_t weight;
};

struct Row {
  std::int32_t empty_count;  ///< The count of a part with no pin.
  std::int32_t weight;
};

/// What else is known of an edge with a wide row.
struct WideEdge {
  /// What each pin in a part adds to its benefit. A node that is otherwise free then sides with most of the edge, so
  /// the further an edge is from leaving a part, the more that part draws.
  float pull;
  /// From this count on, a part is adjacent to the edge's pins. A giant net reaches all parts, so it counts only for
  /// those that hold much of it.
  std::int32_t adjacent_count;
};

/// A problem of at most 64 parts, arranged for annealing. Weights are scaled down if their sums would pass 32 bits.
struct Layout {
  /// `tames_large_edges` sets `heats` and `wide_edges` as they describe. Otherwise all edges and nodes are alike.
  Layout(const Problem& source, bool tames_large_edges, ThreadPool& threads);

  /// How many nodes have a higher degree.
  [[nodiscard]] std::uint32_t nodes_above(std::uint32_t degree) const;

  /// How many nodes are subject to `Round::hub_period`.
  [[nodiscard]] std::uint32_t hubs() const;

  Problem problem;
  std::uint32_t largest_narrow;   ///< Edges of more pins have wide rows.
  std::vector<Node> nodes;        ///< By descending degree, so that neighbours in this order are alike in cost.
  std::vector<NodeId> positions;  ///< Of each node of the problem, in `nodes`.
  std::vector<Incidence> incidences;
  std::vector<Row> narrow_rows;  ///< By edge. An edge with a wide row weighs nothing here.
  std::vector<Row> wide_rows;
  std::vector<WideEdge> wide_edges;
  /// Per position, the node's share of the temperature. Once a large edge has a pin in a part, its other pins follow
  /// for free, and at full heat their entropy would outweigh the edge. So a node is only as hot as its share of its
  /// edges' weights allows.
  std::vector<float> heats;
  double cost_scale = 1;
  double weight_scale = 1;
  // Scaled, as the nodes' weights are.
  double mean_weight;
  double cost_unit;  ///< Of temperature.
  std::array<LoadLimits, max_width> limits{};
};

/// The count of a part that holds one of an edge's pins (km1), or all of them (cut).
SEEDJUDGE_HOST_DEVICE int scoring_threshold(Objective objective) { return objective == Objective::km1 ? 0 : 1; }
/// The cost of an edge of weight 1, given how many of its counts are at least `scoring_threshold`.
SEEDJUDGE_HOST_DEVICE int edge_cost(Objective objective, int counts_reaching) {
  return objective == Objective::km1 ? counts_reaching - 1 : 1 - counts_reaching;
}

}  // namespace seedjudge::hypergraph::anneal
