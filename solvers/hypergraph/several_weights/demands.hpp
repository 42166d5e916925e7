#pragma once

#include <span>
#include <vector>

#include "solvers/hypergraph/problem.hpp"

namespace seedjudge::hypergraph {

/// What each node weighs and each part may hold, in every kind of weight. A last kind counts the nodes, so that an
/// empty part is one more missed limit. An instance's weights and their sums are exact as doubles.
struct Demands {
  struct Range {
    double least = 0;
    double most = 0;

    [[nodiscard]] double excess(double load) const { return std::max({0.0, load - most, least - load}); }
  };

  std::size_t kinds = 0;
  std::vector<double> weights;  ///< By node, and then by kind.
  std::vector<Range> limits;    ///< By part, and then by kind.

  static Demands of(const Problem& problem);

  [[nodiscard]] NodeId nodes() const { return static_cast<NodeId>(weights.size() / kinds); }
  [[nodiscard]] PartId parts() const { return static_cast<PartId>(limits.size() / kinds); }
  [[nodiscard]] std::span<const double> weights_of(NodeId node) const { return {&weights[node * kinds], kinds}; }
  /// By group, and then by kind, the weight of its nodes.
  [[nodiscard]] std::vector<double> loads(std::span<const std::uint32_t> group_of, std::uint32_t groups) const;
  [[nodiscard]] std::vector<double> totals() const;
  /// For each kind, the mean of the weights that are not 0, or else 1.
  [[nodiscard]] std::vector<double> typical_weights() const;
  /// One positive weight for each node, in which all kinds count alike.
  [[nodiscard]] std::vector<Weight> blended_weights() const;

  /// For some of the nodes, in `count` parts from `first` on.
  [[nodiscard]] Demands restricted(std::span<const NodeId> nodes, PartId first, PartId count) const;
  /// For two sides, which stand for the parts before `middle` and the rest. Later bisections keep their share of the
  /// slack.
  [[nodiscard]] Demands halved(PartId middle) const;
  /// With limits that are wider by so many typical nodes.
  [[nodiscard]] Demands loosened(double margin) const;
};

}  // namespace seedjudge::hypergraph
