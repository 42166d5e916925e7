#pragma once

#include <cstdint>
#include <span>
#include <vector>

#include "challenges/hypergraph/generator/recipe.hpp"

namespace seedjudge::hypergraph {

/// An edge whose pins are yet to be drawn.
struct PendingEdge {
  EdgeId id;
  GroupId group;
  std::uint32_t size;
};

/// Edges that scan the same nodes in lockstep, one in each SIMD or warp lane.
struct Batch {
  NodeRange nodes;
  std::uint32_t first_edge;  ///< An index into `BatchPlan::edges`.
  std::uint32_t edge_count;
  std::uint32_t pin_count;
};

struct BatchPlan {
  std::vector<PendingEdge> edges;
  std::vector<Batch> batches;  ///< The longest first, so that none is left running alone at the end.
};

/// Packs edges of one group and of like size into batches of up to `lanes` edges and `max_pins` pins.
BatchPlan plan_batches(const Recipe& recipe, std::span<const PendingEdge> edges, std::uint32_t lanes,
                       std::uint32_t max_pins);

/// Where the pins of each edge start, and where the last ones end.
std::vector<std::uint32_t> pin_offsets(std::span<const PendingEdge> edges);

}  // namespace seedjudge::hypergraph
