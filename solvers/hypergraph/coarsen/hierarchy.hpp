#pragma once

#include <span>
#include <vector>

#include "solvers/hypergraph/phases.hpp"

namespace seedjudge::hypergraph {

struct Coarsening {
  NodeId coarsest_nodes = 0;
  /// No cluster outweighs the average node of a level of `coarsest_nodes` by more than this factor.
  double weight_spread = 0;
  /// The most by which a level has fewer nodes than the one before.
  double shrink = 0;
  Affinity affinity = Affinity::wide;
};

/// Per cluster, the value that its nodes share.
template <class T>
std::vector<T> per_cluster(const Contraction& contraction, const std::vector<T>& per_node) {
  std::vector<T> values(per_node.empty() ? 0 : contraction.graph.node_count());
  for (NodeId node = 0; node < per_node.size(); ++node) values[contraction.cluster_of[node]] = per_node[node];
  return values;
}

/// Per node, its cluster's part.
inline Partition per_node(const Contraction& contraction, const Partition& per_cluster) {
  Partition finer = contraction.cluster_of;
  for (PartId& entry : finer) entry = per_cluster[entry];
  return finer;
}

/// A problem and ever coarser levels of it, to be solved from the coarsest up.
class Hierarchy {
 public:
  /// Never merges nodes that one of the `kept` candidates or the fixed parts tell apart. It stops early if the
  /// budget is spent. With none kept, a level whose nodes are too heavy to meet the limits gets looser ones.
  Hierarchy(const Problem& finest, const Coarsener& coarsener, const Coarsening& plan, std::span<const Candidate> kept,
            std::uint64_t seed, const Budget& budget = Budget{});

  /// Level 0 is the problem itself.
  [[nodiscard]] std::size_t coarsest() const { return levels_.size(); }
  [[nodiscard]] Problem at(std::size_t level) const;

  /// A kept partition, as it looks on the coarsest level.
  [[nodiscard]] Partition to_coarsest(Partition partition) const;
  /// A partition of `level`, as it looks on the level before.
  [[nodiscard]] Partition to_finer(std::size_t level, const Partition& partition) const;

 private:
  struct Level : Contraction {
    Rules rules;
  };

  Problem finest_;
  std::vector<Level> levels_;
};

}  // namespace seedjudge::hypergraph
