#include "solvers/hypergraph/coarsen/hierarchy.hpp"

#include <cmath>

namespace seedjudge::hypergraph {
namespace {

/// Leaves the average part room for the average node.
Rules loosened(const Problem& level) {
  const Weight node = level.graph.total_node_weight() / level.graph.node_count();
  const Weight more = std::max<Weight>(0, node - level.slack());
  return with_limits(level.rules, [more](WeightLimits limits) {
    return WeightLimits{std::max<Weight>(0, limits.least - more), limits.most + more};
  });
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
  constexpr double near_enough = 1.5;
  Random random{seed};
  while (static_cast<double>(kinds.size()) > near_enough * plan.coarsest_nodes && !budget.is_spent()) {
    budget.throw_if_cancelled();
    const Problem finer = at(coarsest());
    const double nodes = finer.graph.node_count();
    const NodeId enough = std::max(plan.coarsest_nodes, static_cast<NodeId>(nodes / plan.shrink));
    Level level{coarsener.coarsen(finer.graph, {plan.affinity, max_weight, enough, kinds}, random.next()), finer.rules};
    if (worthwhile_shrink * level.graph.node_count() > nodes) break;
    level.rules.fixed = per_cluster(level, finer.rules.fixed);
    if (kept.empty()) level.rules = loosened({level.graph, level.rules});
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
  return per_node(levels_[level - 1], partition);
}

}  // namespace seedjudge::hypergraph
