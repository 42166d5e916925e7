#include "challenges/hypergraph/verify.hpp"

#include <algorithm>
#include <cmath>
#include <numeric>
#include <utility>

#include "challenges/hypergraph/balance.hpp"
#include "common/text.hpp"

namespace seedjudge::hypergraph {
namespace {

struct PartLoads {
  std::vector<Weight> weights;
  std::vector<NodeId> sizes;
};

PartLoads loads_of(const Hypergraph& graph, std::span<const PartId> part_of, PartId parts) {
  PartLoads loads{std::vector<Weight>(parts), std::vector<NodeId>(parts)};
  for (NodeId node = 0; node < graph.node_count(); ++node) {
    loads.weights[part_of[node]] += graph.node_weights[node];
    ++loads.sizes[part_of[node]];
  }
  return loads;
}

/// How far the heaviest part is above an even share, as a fraction of it.
double imbalance_of(const PartLoads& loads) {
  const Weight total = std::reduce(loads.weights.begin(), loads.weights.end());
  const Weight share = even_share(total, static_cast<PartId>(loads.weights.size()));
  return share == 0 ? 0 : static_cast<double>(std::ranges::max(loads.weights) - share) / static_cast<double>(share);
}

Rejection node_fault(std::string code, NodeId node, PartId part, std::string_view allowed) {
  return {std::move(code),
          {{"node", std::int64_t{node} + 1}},
          concat("node ", node + 1, " is in part ", part, "; ", allowed)};
}

Rejection part_fault(std::string code, PartId part, std::string_view fault) {
  return {std::move(code), {{"part", std::int64_t{part}}}, concat("part ", part, ' ', fault)};
}

std::optional<Rejection> find_unplaced_node(std::span<const PartId> part_of, NodeId nodes, PartId parts) {
  if (part_of.size() != nodes)
    return Rejection{.code = "wrong_length",
                     .message = concat("the partition places ", part_of.size(), " nodes; the hypergraph has ", nodes)};
  for (NodeId node = 0; node < nodes; ++node)
    if (part_of[node] >= parts)
      return node_fault("part_out_of_range", node, part_of[node], concat("parts are 0 to ", parts - 1));
  return std::nullopt;
}

std::optional<Rejection> find_broken_rule(std::span<const PartId> part_of, const PartLoads& loads, const Rules& rules) {
  for (NodeId node = 0; node < rules.fixed.size(); ++node)
    if (rules.fixed[node] != free_node && rules.fixed[node] != part_of[node])
      return node_fault("fixed_node_moved", node, part_of[node], concat("it is fixed in part ", rules.fixed[node]));
  for (PartId part = 0; part < rules.parts; ++part) {
    const Weight weight = loads.weights[part];
    if (loads.sizes[part] == 0) return part_fault("part_empty", part, "is empty; every part must hold at least 1 node");
    if (weight > rules.max_part_weight)
      return part_fault("part_too_heavy", part,
                        concat("has weight ", weight, "; the limit is ", rules.max_part_weight));
    if (weight < rules.min_part_weight)
      return part_fault("part_too_light", part,
                        concat("has weight ", weight, "; the lower limit is ", rules.min_part_weight));
  }
  return std::nullopt;
}

}  // namespace

Costs costs_of(const Hypergraph& graph, std::span<const PartId> part_of, PartId parts) {
  Costs costs;
  std::vector<EdgeId> last_edge_in(parts, graph.edge_count());
  for (EdgeId edge = 0; edge < graph.edge_count(); ++edge) {
    Weight parts_touched = 0;
    for (const NodeId pin : graph.pins[edge])
      parts_touched += std::exchange(last_edge_in[part_of[pin]], edge) != edge ? 1 : 0;
    costs.km1 += graph.edge_weights[edge] * (parts_touched - 1);
    costs.cut += parts_touched > 1 ? graph.edge_weights[edge] : 0;
  }
  return costs;
}

std::int64_t tig_quality(Weight km1, Weight baseline) {
  if (km1 == baseline) return 0;  // Also when both are 0.
  const double saved = static_cast<double>(baseline - km1) / static_cast<double>(baseline);
  constexpr double bound = 10;
  constexpr double millionths = 1e6;
  return std::llround(std::clamp(saved, -bound, bound) * millionths);
}

Verdict verify_partition(const Instance& instance, std::span<const PartId> part_of) {
  const Rules& rules = instance.rules;
  if (auto rejection = find_unplaced_node(part_of, instance.graph.node_count(), rules.parts))
    return {.rejection = std::move(rejection)};

  const PartLoads loads = loads_of(instance.graph, part_of, rules.parts);
  const Costs costs = costs_of(instance.graph, part_of, rules.parts);
  Verdict verdict{.rejection = find_broken_rule(part_of, loads, rules),
                  .metrics = {{"km1", costs.km1},
                              {"cut", costs.cut},
                              {"imbalance", imbalance_of(loads)},
                              {"heaviest_part", std::ranges::max(loads.weights)},
                              {"lightest_part", std::ranges::min(loads.weights)}}};
  if (instance.baseline) verdict.metrics.push_back({"baseline", *instance.baseline});
  if (verdict.valid()) {
    const Weight objective = rules.objective == Objective::km1 ? costs.km1 : costs.cut;
    verdict.quality = instance.baseline ? tig_quality(costs.km1, *instance.baseline) : -objective;
  }
  return verdict;
}

}  // namespace seedjudge::hypergraph
