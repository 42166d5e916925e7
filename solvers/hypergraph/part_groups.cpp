#include "solvers/hypergraph/part_groups.hpp"

#include "common/system/compiler.hpp"

namespace seedjudge::hypergraph {

std::vector<PartGroup> PartGroup::cut_out(const Problem& whole, const Candidate& candidate,
                                          std::vector<std::vector<PartId>> groups) {
  const auto count = static_cast<std::uint32_t>(groups.size());
  std::vector<std::uint32_t> group_of(whole.rules.parts, count);
  std::vector<PartId> renamed(whole.rules.parts);
  for (std::uint32_t group = 0; group < count; ++group) {
    for (PartId place = 0; place < groups[group].size(); ++place) {
      group_of[groups[group][place]] = group;
      renamed[groups[group][place]] = place;
    }
  }
  std::vector<std::uint32_t> piece_of = candidate.parts;
  for (std::uint32_t& entry : piece_of) entry = group_of[entry];
  std::vector<Subgraph> subgraphs = split(whole.graph, whole.rules.objective, piece_of, count);

  std::vector<PartGroup> result(count);
  for (std::uint32_t index = 0; index < count; ++index) {
    PartGroup& group = result[index];
    group.subgraph_ = std::move(subgraphs[index]);
    group.parts_ = std::move(groups[index]);
    // A group cannot pass weight on, so its limits make room for what it holds.
    const auto parts = static_cast<PartId>(group.parts_.size());
    const Weight total = group.subgraph_.graph.total_node_weight();
    const Rules own = rules_for(whole.rules, group.parts_);
    Weight lacking = -total;
    for (PartId part = 0; part < parts; ++part) lacking += own.limits(part).least;
    const double overflow = static_cast<double>(total) - Problem{whole.graph, own}.capacity(0, parts);
    const Weight lowered = divide_up(std::max<Weight>(0, lacking), parts);
    const Weight raised = divide_up(static_cast<Weight>(std::max(0.0, overflow)), parts);
    group.rules_ = with_limits(own, [&](WeightLimits limits) {
      return WeightLimits{std::max<Weight>(0, limits.least - lowered), limits.most + raised};
    });
    for (const NodeId node : group.subgraph_.nodes) {
      group.start_.parts.push_back(renamed[candidate.parts[node]]);
      if (!whole.rules.fixed.empty())
        group.rules_.fixed.push_back(whole.is_free(node) ? free_node : group.start_.parts.back());
    }
    if (!candidate.prices.empty())
      for (const PartId part : group.parts_) group.start_.prices.push_back(candidate.prices[part]);
  }
  return result;
}

void PartGroup::put_back(const Candidate& refined, Candidate& whole) const {
  for (NodeId node = 0; node < refined.parts.size(); ++node)
    whole.parts[subgraph_.nodes[node]] = parts_[refined.parts[node]];
  for (PartId part = 0; part < refined.prices.size(); ++part) whole.prices[parts_[part]] = refined.prices[part];
}

}  // namespace seedjudge::hypergraph
