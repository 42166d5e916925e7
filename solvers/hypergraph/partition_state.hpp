#pragma once

#include <optional>
#include <queue>
#include <span>
#include <vector>

#include "common/system/threads.hpp"
#include "solvers/hypergraph/problem.hpp"

namespace seedjudge::hypergraph {

/// A partition whose cost and loads stay exact as nodes move. Each edge lists only the parts it touches, so memory
/// grows with the pins, whatever the number of parts.
class PartitionState {
 public:
  /// The pins of an edge that lie in one part.
  struct Share {
    PartId part;
    std::uint32_t pins;
  };

  PartitionState(const Problem& problem, Partition partition, ThreadPool& threads);
  PartitionState(const Problem& problem, Partition partition);

  [[nodiscard]] const Problem& problem() const { return problem_; }
  [[nodiscard]] const Partition& partition() const { return partition_; }
  [[nodiscard]] PartId part_of(NodeId node) const { return partition_[node]; }
  [[nodiscard]] Weight load(PartId part) const { return loads_[part]; }
  [[nodiscard]] NodeId members(PartId part) const { return members_[part]; }
  [[nodiscard]] Weight cost() const { return cost_; }
  /// The weight by which a part misses its limits, plus one if it is empty.
  [[nodiscard]] Weight excess(PartId part) const {
    return problem_.excess(part, loads_[part]) + (members_[part] == 0 ? 1 : 0);
  }
  /// Of all parts.
  [[nodiscard]] Weight excess() const;
  [[nodiscard]] bool is_valid() const { return excess() == 0; }
  /// Whether the node is free, and its part would be neither empty nor too light without it.
  [[nodiscard]] bool may_leave(NodeId node) const {
    const PartId home = partition_[node];
    return problem_.is_free(node) && members_[home] > 1 &&
           loads_[home] - problem_.graph.node_weights[node] >= problem_.rules.limits(home).least;
  }
  [[nodiscard]] bool fits(NodeId node, PartId part) const {
    return problem_.graph.node_weights[node] <= problem_.room(part, loads_[part]);
  }

  [[nodiscard]] std::span<const Share> shares(EdgeId edge) const {
    return {shares_.data() + edges_[edge].first, edges_[edge].parts};
  }

  [[nodiscard]] std::uint32_t pins_in(EdgeId edge, PartId part) const {
    for (const Share& share : shares(edge))
      if (share.part == part) return share.pins;
    return 0;
  }

  /// Calls on_change(edge, pins now in the old part, pins now in the new part) for each of the node's edges.
  template <class OnChange>
  void move(NodeId node, PartId to, const OnChange& on_change) {
    const PartId from = partition_[node];
    for (const EdgeId edge : problem_.graph.incident[node]) {
      cost_ -= cost_of(edge);
      const std::uint32_t left = remove_pin(edge, from);
      const std::uint32_t joined = add_pin(edge, to);
      cost_ += cost_of(edge);
      on_change(edge, left, joined);
    }
    partition_[node] = to;
    loads_[from] -= problem_.graph.node_weights[node];
    loads_[to] += problem_.graph.node_weights[node];
    --members_[from];
    ++members_[to];
  }
  void move(NodeId node, PartId to) {
    move(node, to, [](EdgeId, std::uint32_t, std::uint32_t) {});
  }

 private:
  struct ShareList {
    std::uint32_t first;
    std::uint32_t parts;
  };

  [[nodiscard]] Weight cost_of(EdgeId edge) const {
    const std::uint32_t beyond_first = edges_[edge].parts - 1;
    return problem_.graph.edge_weights[edge] *
           (problem_.rules.objective == Objective::km1 ? beyond_first : std::min(beyond_first, 1U));
  }

  std::uint32_t add_pin(EdgeId edge, PartId part) {
    Share* share = &shares_[edges_[edge].first];
    for (const Share* end = share + edges_[edge].parts; share != end; ++share)
      if (share->part == part) return ++share->pins;
    *share = {part, 1};
    ++edges_[edge].parts;
    return 1;
  }

  std::uint32_t remove_pin(EdgeId edge, PartId part) {
    Share* const first = &shares_[edges_[edge].first];
    Share* share = first;
    while (share->part != part) ++share;
    const std::uint32_t left = --share->pins;
    if (left == 0) *share = first[--edges_[edge].parts];
    return left;
  }

  Problem problem_;
  Partition partition_;
  std::vector<Weight> loads_;
  std::vector<NodeId> members_;
  std::vector<ShareList> edges_;
  std::vector<Share> shares_;
  Weight cost_ = 0;
};

/// What moving one node to each other part would cost. One object serves many nodes in turn.
class MoveCosts {
 public:
  explicit MoveCosts(PartId parts) : savings_(parts), neighbours_(parts + 1) {}

  void evaluate(const PartitionState& state, NodeId node) {
    for (const PartId part : neighbours()) savings_[part] = 0;
    const Hypergraph& graph = state.problem().graph;
    const bool counts_parts = state.problem().rules.objective == Objective::km1;
    const PartId home = state.part_of(node);
    std::size_t found = 0;
    Weight leaving = 0;
    const auto save = [&](PartId part, Weight weight) {
      neighbours_[found] = part;
      found += savings_[part] == 0 && weight != 0 ? 1 : 0;
      savings_[part] += weight;
    };
    for (const EdgeId edge : graph.incident[node]) {
      const auto shares = state.shares(edge);
      const Weight weight = graph.edge_weights[edge];
      if (shares.size() == 1) {
        leaving += shares[0].pins > 1 ? weight : 0;
      } else if (counts_parts) {
        for (const auto [part, pins] : shares) {
          leaving += part == home && pins > 1 ? weight : 0;
          save(part, part == home ? 0 : weight);
        }
      } else if (shares.size() == 2) {
        const std::size_t own = shares[0].part == home ? 0 : 1;
        if (shares[own].pins == 1) save(shares[1 - own].part, weight);
      }
    }
    neighbour_count_ = found;
    leaving_ = leaving;
  }

  /// The parts that cost less than all the others.
  [[nodiscard]] std::span<const PartId> neighbours() const { return {neighbours_.data(), neighbour_count_}; }
  [[nodiscard]] Weight to(PartId part) const { return leaving_ - savings_[part]; }

 private:
  std::vector<Weight> savings_;
  std::vector<PartId> neighbours_;
  std::size_t neighbour_count_ = 0;
  Weight leaving_ = 0;
};

/// A move, ordered so that a priority queue yields the cheapest first.
struct Move {
  double cost_per_weight;
  NodeId node;
  PartId to;

  bool operator<(const Move& other) const {
    return std::pair{cost_per_weight, node} > std::pair{other.cost_per_weight, other.node};
  }
};

/// Collects what propose(node, scratch) has to offer for each node, on all threads.
std::priority_queue<Move> survey_moves(const Problem& problem, ThreadPool& threads,
                                       const std::function<std::optional<Move>(NodeId, MoveCosts&)>& propose);

}  // namespace seedjudge::hypergraph
