#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <vector>

#include "challenges/hypergraph/hypergraph.hpp"

namespace seedjudge::hypergraph {

using PartId = std::uint32_t;
/// The part of each node.
using Partition = std::vector<PartId>;

inline constexpr PartId max_parts = 65536;
/// In a list of fixed parts, a node that may go anywhere.
inline constexpr PartId free_node = 0xffffffff;

enum class Objective {
  km1,  ///< The sum over edges of weight * (parts touched - 1).
  cut,  ///< The weight of the edges that touch more than one part.
};

/// What a partition must satisfy, and what it minimises. Every part must also hold a node.
struct Rules {
  PartId parts = 0;
  Weight min_part_weight = 0;
  Weight max_part_weight = 0;  ///< At most the total node weight.
  Objective objective = Objective::km1;
  std::vector<PartId> fixed;  ///< Per node, its part or `free_node`. Empty if no node is fixed.
};

/// The total node weight and the largest possible km1 are both below 2^53.
struct Instance {
  Hypergraph graph;
  Rules rules;
  std::string track;
  std::optional<Weight> baseline;  ///< The km1 of TIG's greedy partition, for a seeded instance.
};

}  // namespace seedjudge::hypergraph
