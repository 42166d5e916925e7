#include "solvers/hypergraph/initial/hub_grouping.hpp"

#include <functional>

#include "solvers/hypergraph/anneal/heat_bath.hpp"
#include "solvers/hypergraph/subgraphs.hpp"

namespace seedjudge::hypergraph {
namespace {

constexpr PartId parts_per_hub_part = 8;

/// The free nodes of highest degree, down to the average and up to a total weight.
Subgraph hubs_of(const Problem& problem, Weight room) {
  const Hypergraph& graph = problem.graph;
  std::vector<std::pair<std::size_t, NodeId>> by_degree;
  const std::size_t least_degree = graph.pin_count() / graph.node_count();
  for (NodeId node = 0; node < graph.node_count(); ++node)
    if (problem.is_free(node) && graph.incident[node].size() >= least_degree)
      by_degree.emplace_back(graph.incident[node].size(), node);
  std::ranges::sort(by_degree, std::greater{});
  std::vector<std::uint32_t> is_left_out(graph.node_count(), 1);
  for (const auto& [degree, node] : by_degree) {
    room -= graph.node_weights[node];
    if (room <= 0) break;
    is_left_out[node] = 0;
  }
  return std::move(split(graph, problem.rules.objective, is_left_out, 1)[0]);
}

}  // namespace

Population HubGrouping::partition(const Problem& problem, std::uint64_t seed, Budget budget) const {
  const auto& [graph, rules] = problem;
  Random random{seed};
  const PartId hub_parts =
      rules.parts < 2 * parts_per_hub_part ? 0 : std::min(rules.parts / parts_per_hub_part, anneal::max_width);
  const double share = problem.capacity(0, hub_parts) / std::max(1.0, problem.capacity(0, rules.parts));
  const Subgraph hubs = hubs_of(problem, static_cast<Weight>(share * static_cast<double>(graph.total_node_weight())));
  Population population(survivors_);
  if (!hubs.nodes.empty()) {
    const Rules for_hubs = with_limits(rules_for(rules, 0, hub_parts), [](WeightLimits limits) {
      return WeightLimits{0, limits.most};
    });
    population = annealer_.refine({hubs.graph, for_hubs}, {}, random.next(), budget);
  }

  for (Candidate& candidate : population) {
    Partition parts(graph.node_count());
    for (NodeId node = 0; node < parts.size(); ++node)
      parts[node] = problem.is_free(node) ? hub_parts + random.below(rules.parts - hub_parts) : rules.fixed[node];
    for (NodeId hub = 0; hub < hubs.nodes.size(); ++hub) parts[hubs.nodes[hub]] = candidate.parts[hub];
    candidate.parts = std::move(parts);
    candidate.prices.resize(rules.parts);
  }
  return population;
}

}  // namespace seedjudge::hypergraph
