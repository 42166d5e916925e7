// The verdict on a partition. No solver uses this code, so a mistake in a solver's own scoring cannot hide.
// The limits and TIG's baseline are part of the instance, which challenges/hypergraph/ makes.
#include "verifier/hypergraph/verify.hpp"

#include <algorithm>
#include <cmath>
#include <numeric>
#include <utility>

#include "challenges/hypergraph/challenge.hpp"
#include "challenges/registry.hpp"
#include "common/text/format.hpp"

namespace seedjudge::hypergraph {
namespace {

const ChallengeRegistration<Partitioning> registration;

struct PartLoads {
  std::vector<std::vector<Weight>> weights;  ///< By kind, and then by part.
  std::vector<NodeId> sizes;
};

PartLoads loads_of(const Hypergraph& graph, std::span<const PartId> part_of, PartId parts) {
  PartLoads loads{std::vector(graph.weight_kinds(), std::vector<Weight>(parts)), std::vector<NodeId>(parts)};
  for (const PartId part : part_of) ++loads.sizes[part];
  for (WeightKind kind = 0; kind < graph.weight_kinds(); ++kind) {
    const std::span<const Weight> weights = graph.node_weights_of(kind);
    for (NodeId node = 0; node < graph.node_count(); ++node) loads.weights[kind][part_of[node]] += weights[node];
  }
  return loads;
}

/// Returns the largest relative excess of a part's weight over its target, across all kinds of weight. The targets
/// divide the total weight in proportion to the parts' upper limits.
double imbalance_of(const PartLoads& loads, const Rules& rules) {
  std::optional<double> worst;
  for (WeightKind kind = 0; kind < loads.weights.size(); ++kind) {
    const std::vector<Weight>& weights = loads.weights[kind];
    const __int128 total = std::reduce(weights.begin(), weights.end());
    __int128 room = 0;
    for (PartId part = 0; part < rules.parts; ++part) room += rules.limits(part, kind).most;
    for (PartId part = 0; part < rules.parts && room > 0; ++part) {
      const auto share = static_cast<Weight>((total * rules.limits(part, kind).most + room - 1) / room);
      if (share == 0) continue;
      const double excess = static_cast<double>(weights[part] - share) / static_cast<double>(share);
      worst = std::max(worst.value_or(excess), excess);
    }
  }
  return worst.value_or(0);
}

Rejection node_fault(std::string code, NodeId node, PartId part, std::string_view allowed) {
  return {std::move(code),
          {{"node", std::int64_t{node} + 1}},
          formatted("node {} is in part {}; {}", node + 1, part, allowed)};
}

Rejection part_fault(std::string code, PartId part, std::string_view fault) {
  return {std::move(code), {{"part", std::int64_t{part}}}, formatted("part {} {}", part, fault)};
}

std::optional<Rejection> find_broken_limit(const PartLoads& loads, const Rules& rules, PartId part) {
  const bool has_kinds = loads.weights.size() > 1;
  for (WeightKind kind = 0; kind < loads.weights.size(); ++kind) {
    const Weight weight = loads.weights[kind][part];
    const auto [least, most] = rules.limits(part, kind);
    if (least <= weight && weight <= most) continue;
    Rejection rejection = part_fault(
        weight > most ? "part_too_heavy" : "part_too_light", part,
        formatted("has weight {}{}{}", weight, has_kinds ? formatted(" of kind {}", kind + 1) : "",
                  weight > most ? formatted("; the limit is {}", most) : formatted("; the lower limit is {}", least)));
    if (has_kinds) rejection.where.push_back({"weight_kind", std::int64_t{kind} + 1});
    return rejection;
  }
  return std::nullopt;
}

std::optional<Rejection> find_unplaced_node(std::span<const PartId> part_of, NodeId nodes, PartId parts) {
  if (part_of.size() != nodes)
    return Rejection{
        .code = "wrong_length",
        .message = formatted("the partition places {} nodes; the hypergraph has {}", part_of.size(), nodes)};
  for (NodeId node = 0; node < nodes; ++node)
    if (part_of[node] >= parts)
      return node_fault("part_out_of_range", node, part_of[node], formatted("parts are 0 to {}", parts - 1));
  return std::nullopt;
}

std::optional<Rejection> find_broken_rule(std::span<const PartId> part_of, const PartLoads& loads, const Rules& rules) {
  for (NodeId node = 0; node < rules.fixed.size(); ++node)
    if (rules.fixed[node] != free_node && rules.fixed[node] != part_of[node])
      return node_fault("fixed_node_moved", node, part_of[node],
                        formatted("it is fixed in part {}", rules.fixed[node]));
  for (PartId part = 0; part < rules.parts; ++part) {
    if (loads.sizes[part] == 0) return part_fault("part_empty", part, "is empty; every part must hold at least 1 node");
    if (auto rejection = find_broken_limit(loads, rules, part)) return rejection;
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
  if (km1 == baseline) return 0;  // This also avoids 0 / 0.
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
                              {"imbalance", imbalance_of(loads, rules)},
                              {"heaviest_part", std::ranges::max(loads.weights[0])},
                              {"lightest_part", std::ranges::min(loads.weights[0])}}};
  if (instance.baseline) verdict.metrics.push_back({"baseline", *instance.baseline});
  if (verdict.valid()) {
    const Weight objective = rules.objective == Objective::km1 ? costs.km1 : costs.cut;
    verdict.quality = instance.baseline ? tig_quality(costs.km1, *instance.baseline) : -objective;
  }
  return verdict;
}

Verdict Partitioning::verify(const Instance& instance, const Solution& solution, const Seed& /*entropy*/,
                             const Context& /*context*/) {
  return verify_partition(instance, solution);
}

}  // namespace seedjudge::hypergraph
