#pragma once

#include <cmath>
#include <cstdint>

#include "common/system/compiler.hpp"

namespace seedjudge::hypergraph {

/// One round of annealing: `replicas` copies are made of the candidates in turn, and the best `survivors` go on.
struct Round {
  std::uint32_t replicas = 1;
  std::uint32_t survivors = 1;
  std::uint32_t sweeps = 0;
  /// No time limit cuts a round below this many sweeps.
  std::uint32_t least_sweeps = 0;
  /// The first and last temperatures, in units of a typical move's cost.
  float hot = 0;
  float cold = 0;
  /// How steeply a part's price rises with its overload.
  float stiffness = 0;
  /// The penalty, in units of temperature, for a part that the node has no edge to. It keeps nodes of low degree from
  /// scattering into such parts, which lets a circuit's boundaries be annealed hotter.
  float non_adjacent_penalty = 0;
  /// The same for nodes of degree 1. A negative one scatters them, so that they do not hold their neighbours in place.
  float leaf_penalty = 0;
  /// Nodes of very high degree cost most and seldom move, so they may be visited in one sweep of this many.
  std::uint32_t hub_period = 1;
  /// On the GPU, nodes of a middle degree and nodes of degree 1 may likewise be visited in one sweep of this many.
  std::uint32_t middle_period = 1;
  std::uint32_t leaf_period = 1;
  /// On the CPU, the most sweeps that any other node may skip while it is far from moving.
  std::uint8_t most_skipped = 0;
  /// Where nodes move many at once, the steps that make a sweep. Fewer are faster, but more moves get in each
  /// other's way, which acts like heat.
  std::uint32_t steps = 8;
  /// On the CPU, nodes move one at a time unless this is set. Steps let all threads work on one replica.
  bool is_stepped = false;

  [[nodiscard]] SEEDJUDGE_HOST_DEVICE float penalty_for(std::uint32_t degree) const {
    return degree == 1 ? leaf_penalty : non_adjacent_penalty;
  }
  /// A rough measure, for sharing out time: replicas run partly side by side.
  [[nodiscard]] double work() const { return 1 + sweeps * std::sqrt(replicas); }
};

}  // namespace seedjudge::hypergraph
