#pragma once

#include <array>
#include <tuple>
#include <vector>

#include "common/random.hpp"
#include "solvers/hypergraph/problem.hpp"

namespace seedjudge::hypergraph {

/// The most that each side may weigh.
using SideLimits = std::array<Weight, 2>;

/// A partition in two, improved by Fiduccia and Mattheyses's passes. An overweight side sheds its cheapest nodes
/// first, so starting with all nodes on one side grows the other greedily.
class Bisection {
 public:
  Bisection(const Problem& problem, const SideLimits& limits, Partition sides);

  /// Runs a few passes, until one gains nothing. A pass ends `patience` moves after its best moment.
  void improve(std::size_t patience, Random& random);

  /// Lower is better.
  struct Rank {
    Weight overweight;
    Weight cut;
    Weight fullness;  ///< Of equal cuts, the most even leaves most slack to the bisections that follow.
    bool operator<(const Rank& other) const {
      return std::tie(overweight, cut, fullness) < std::tie(other.overweight, other.cut, other.fullness);
    }
  };
  [[nodiscard]] Rank rank() const {
    return {overweight(0) + overweight(1), cut_, std::max(loads_[0] - limits_[0], loads_[1] - limits_[1])};
  }
  [[nodiscard]] const Partition& sides() const { return sides_; }

 private:
  struct Offer {
    Weight gain;
    std::uint32_t order;  ///< Of equal gains the latest goes first, which keeps a pass working on one spot.
    NodeId node;
    bool operator<(const Offer& other) const {
      return gain < other.gain || (gain == other.gain && order < other.order);
    }
  };

  [[nodiscard]] Weight overweight(PartId side) const { return std::max<Weight>(0, loads_[side] - limits_[side]); }
  void open_pass(Random& random);
  bool pass(std::size_t patience, Random& random);
  void offer(NodeId node);
  const Offer* best_offer(PartId side);
  [[nodiscard]] NodeId next_move(Random& random);
  void move(NodeId node, bool makes_offers);

  Problem problem_;
  SideLimits limits_;
  Partition sides_;
  std::array<Weight, 2> loads_{};
  Weight cut_ = 0;
  std::vector<std::array<std::uint32_t, 2>> pins_on_;
  std::vector<Weight> gains_;
  std::vector<Weight> inner_gains_;  ///< What each gain would be if none of the node's edges were cut.
  std::vector<std::uint8_t> is_locked_;
  std::vector<NodeId> raised_;  ///< The nodes whose gains a move has raised, each once.
  std::vector<std::uint32_t> is_raised_;
  std::array<std::vector<Offer>, 2> heaps_;
  std::uint32_t offers_made_ = 0;
};

}  // namespace seedjudge::hypergraph
