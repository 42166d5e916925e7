#pragma once

#include <algorithm>
#include <array>
#include <cmath>
#include <cstdint>

#include "challenges/hypergraph/hypergraph.hpp"
#include "common/seed.hpp"
#include "common/system/compiler.hpp"

// How random draws become weights, sizes, groups and keys. `Math` supplies the approximate lg2, ex2 and rcp.
namespace seedjudge::hypergraph {

inline constexpr std::uint32_t max_sampling_weight = 4966;
inline constexpr std::uint32_t max_edge_size = 1954;
/// Deeper levels have probability zero, so no edge chooses them.
inline constexpr unsigned level_count = 8;

/// Maps a draw to (0, 1], as curand_uniform does.
SEEDJUDGE_HOST_DEVICE float to_uniform(std::uint32_t draw) { return static_cast<float>(draw) * 0x1p-32F + 0x1p-33F; }

/// A node's key for weighted reservoir sampling, u^(1 / weight). An edge gets the nodes of its group with the largest
/// keys.
template <class Math>
SEEDJUDGE_HOST_DEVICE float key_of(const Math& math, std::uint32_t draw, float inverse_weight) {
  return math.ex2(inverse_weight * math.lg2(to_uniform(draw)));
}

/// Turns a draw into an integer x from `low` to `high`, with a density proportional to x^-alpha.
class PowerLaw {
 public:
  PowerLaw(std::uint32_t low, std::uint32_t high, float alpha);

  template <class Math>
  SEEDJUDGE_HOST_DEVICE std::uint32_t operator()(const Math& math, std::uint32_t draw) const {
    const float value = math.ex2(inverse_power_ * math.lg2(fmaf(to_uniform(draw), span_, start_)));
    return std::min(std::max(static_cast<std::uint32_t>(value), low_), high_);
  }

 private:
  std::uint32_t low_, high_;
  float inverse_power_, start_, span_;
};

/// Level l splits the nodes into 2^l consecutive groups. A group's id is 2^l plus its index within the level.
using GroupId = std::uint32_t;

struct NodeRange {
  NodeId first;
  NodeId count;
};

/// The parameters that the seed and the size determine before any node or edge is sampled.
struct Recipe {
  Recipe(const Seed& seed, EdgeId edge_count);

  /// Takes the first two draws of an edge's stream. The group is never smaller than the edge.
  template <class Math, class Stream>
  SEEDJUDGE_HOST_DEVICE GroupId choose_group(const Math& math, std::uint32_t pins, Stream& stream) const {
    const auto deepest = static_cast<int>(math.lg2(static_cast<float>(size) * math.rcp(static_cast<float>(pins))));
    float total = 0;
    for (int level = 0; level <= deepest && level < int{level_count}; ++level) total += level_weights[level];
    const float target = total * to_uniform(stream());
    unsigned level = 0;
    for (float sum = level_weights[0]; sum < target;) sum += level_weights[++level];
    return (1U << level) + stream() % (1U << level);
  }

  [[nodiscard]] NodeRange nodes_of(GroupId group) const;

  std::uint32_t size;  ///< The number of edges, and of nodes before pruning.
  std::uint64_t size_seed, weight_seed, pin_seed, shuffle_seed;
  PowerLaw node_weight, edge_size;
  std::array<float, level_count> level_weights;
};

}  // namespace seedjudge::hypergraph
