#include "solvers/hypergraph/coarsen/hierarchy.hpp"

#include <cmath>

namespace seedjudge::hypergraph {
namespace {

/// Per cluster, the value that its nodes share.
template <class T>
std::vector<T> per_cluster(const Contraction& contraction, const std::vector<T>& per_node) {
  std::vector<T> values(per_node.empty() ? 0 : contraction.graph.node_count());
  for (NodeId node = 0; node < per_node.size(); ++node) values[contraction.cluster_of[node]] = per_node[node];
  return values;
}

}  // namespace

Hierarchy::Hierarchy(const Problem& finest, const Coarsener& coarsener, const Coarsening& plan,
                     std::span<const Candidate> kept, std::uint64_t seed, const Budget& budget)
    : finest_{finest} {
  std::vector<std::uint64_t> kinds(finest.graph.node_count());
  for (NodeId node = 0; node < kinds.size(); ++node) {
    kinds[node] = finest.fixed_part(node);
    for (const Candidate& candidate : kept) kinds[node] = mix64(kinds[node]) + candidate.parts[node];
  }
  const auto max_weight = static_cast<Weight>(
      std::ceil(plan.weight_spread * static_cast<double>(finest.graph.total_node_weight()) / plan.coarsest_nodes));

  constexpr double worthwhile_shrink = 1.1;
  Random random{seed};
  while (static_cast<double>(kinds.size()) > worthwhile_shrink * plan.coarsest_nodes && !budget.is_spent()) {
    const Problem finer = at(coarsest());
    const double nodes = finer.graph.node_count();
    const NodeId enough = std::max(plan.coarsest_nodes, static_cast<NodeId>(nodes / plan.shrink));
    Level level{coarsener.coarsen(finer.graph, {plan.affinity, max_weight, enough, kinds}, random.next()), finer.rules};
    if (worthwhile_shrink * level.graph.node_count() > nodes) break;
    level.rules.fixed = per_cluster(level, finer.rules.fixed);
    kinds = per_cluster(level, kinds);
    levels_.push_back(std::move(level));
  }
}

Problem Hierarchy::at(std::size_t level) const {
  return level == 0 ? finest_ : Problem{levels_[level - 1].graph, levels_[level - 1].rules};
}

Partition Hierarchy::to_coarsest(Partition partition) const {
  for (const Level& level : levels_) partition = per_cluster(level, partition);
  return partition;
}

Partition Hierarchy::to_finer(std::size_t level, const Partition& partition) const {
  Partition finer = levels_[level - 1].cluster_of;
  for (PartId& entry : finer) entry = partition[entry];
  return finer;
}

}  // namespace seedjudge::hypergraph
