#pragma once

#include <algorithm>
#include <cstdint>
#include <optional>
#include <string>
#include <utility>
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

struct WeightLimits {
  Weight least = 0;
  Weight most = 0;

  bool operator==(const WeightLimits&) const = default;
};

/// What a partition must satisfy, and what it minimises. Every part must also hold a node.
struct Rules {
  PartId parts = 0;
  Weight min_part_weight = 0;  ///< The lowest of the parts' lower limits, for the first kind of weight.
  Weight max_part_weight = 0;  ///< The highest of their upper limits, which is at most the total node weight.
  Objective objective = Objective::km1;
  std::vector<PartId> fixed;  ///< Per node, its part or `free_node`. Empty if no node is fixed.
  /// Each part's limits, indexed by kind * parts + part. It is empty if there is one kind of weight and all parts have
  /// the limits `min_part_weight` and `max_part_weight`.
  std::vector<WeightLimits> part_limits;

  [[nodiscard]] WeightLimits limits(PartId part, WeightKind kind = 0) const {
    return part_limits.empty() ? WeightLimits{min_part_weight, max_part_weight} : part_limits[kind * parts + part];
  }
  /// Takes the limits in the order of `part_limits`, which it leaves empty if the two uniform limits suffice.
  void set_limits(std::vector<WeightLimits> all) {
    min_part_weight = all[0].least;
    max_part_weight = all[0].most;
    bool are_alike = all.size() == parts;
    for (PartId part = 1; part < parts; ++part) {
      min_part_weight = std::min(min_part_weight, all[part].least);
      max_part_weight = std::max(max_part_weight, all[part].most);
      are_alike = are_alike && all[part] == all[0];
    }
    part_limits = are_alike ? std::vector<WeightLimits>{} : std::move(all);
  }
};

/// The total node weight of each kind and the largest possible km1 are all below 2^53.
struct Instance {
  Hypergraph graph;
  Rules rules;
  std::string track;
  std::optional<Weight> baseline;  ///< The km1 of TIG's greedy partition, for a seeded instance.
};

}  // namespace seedjudge::hypergraph
