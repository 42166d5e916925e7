#pragma once

#include <algorithm>

#include "challenges/hypergraph/instance.hpp"

namespace seedjudge::hypergraph {

/// What a phase works on: the instance itself, or a coarser likeness of it.
struct Problem {
  const Hypergraph& graph;
  const Rules& rules;

  [[nodiscard]] PartId fixed_part(NodeId node) const { return rules.fixed.empty() ? free_node : rules.fixed[node]; }
  [[nodiscard]] bool is_free(NodeId node) const { return fixed_part(node) == free_node; }
  /// How far a part of this weight is outside the limits.
  [[nodiscard]] Weight excess(Weight load) const {
    return std::max({Weight{0}, load - rules.max_part_weight, rules.min_part_weight - load});
  }
};

}  // namespace seedjudge::hypergraph
