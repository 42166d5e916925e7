#pragma once

#include <optional>

#include "solvers/hypergraph/phases.hpp"

namespace seedjudge::hypergraph {

/// A problem without the nodes that need no search. Nodes that have the same edges are merged, as far as the balance
/// allows. Light nodes with no edge are left out, and fill the gaps afterwards. If they weigh less than the lower
/// limits add up to, they are merged instead.
class Reduction {
 public:
  /// Nothing if few nodes would go. Nodes that `start` tells apart stay apart.
  static std::optional<Reduction> of(const Problem& whole, const std::optional<Partition>& start, ThreadPool& threads);

  [[nodiscard]] Problem problem() const { return {contraction_.graph, rules_}; }
  [[nodiscard]] Partition reduced(const Partition& start) const;
  /// It costs the same. With weights and lower limits, it may need rebalancing.
  [[nodiscard]] Partition expanded(const Partition& partition) const;

 private:
  Reduction(const Problem& whole, Contraction contraction, std::vector<NodeId> fillers);

  Problem whole_;
  Contraction contraction_;
  std::vector<NodeId> fillers_;  ///< Those left out, heaviest first.
  Rules rules_;
};

}  // namespace seedjudge::hypergraph
