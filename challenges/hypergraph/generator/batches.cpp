#include "challenges/hypergraph/generator/batches.hpp"

#include <algorithm>

#include "challenges/hypergraph/generator/stable_order.hpp"

namespace seedjudge::hypergraph {

BatchPlan plan_batches(const Recipe& recipe, std::span<const PendingEdge> edges, std::uint32_t lanes,
                       std::uint32_t max_pins) {
  // Sort by group, then by descending size.
  std::vector<std::uint32_t> keys(edges.size());
  std::ranges::transform(edges, keys.begin(),
                         [](const PendingEdge& edge) { return edge.group * max_edge_size - edge.size; });
  BatchPlan plan;
  plan.edges.reserve(edges.size());
  for (const std::uint32_t index : stable_order(keys)) {
    const PendingEdge& edge = edges[index];
    const bool fits = !plan.edges.empty() && plan.edges.back().group == edge.group &&
                      plan.batches.back().edge_count < lanes && plan.batches.back().pin_count + edge.size <= max_pins;
    if (!fits) plan.batches.push_back({recipe.nodes_of(edge.group), static_cast<std::uint32_t>(plan.edges.size())});
    ++plan.batches.back().edge_count;
    plan.batches.back().pin_count += edge.size;
    plan.edges.push_back(edge);
  }

  constexpr std::uint32_t draws_per_pin = 100;  // A pin's reservoir updates cost about as much as this many draws.
  std::ranges::sort(plan.batches, std::greater{},
                    [](const Batch& batch) { return batch.nodes.count + draws_per_pin * batch.pin_count; });
  return plan;
}

std::vector<std::uint32_t> pin_offsets(std::span<const PendingEdge> edges) {
  std::vector<std::uint32_t> offsets(edges.size() + 1);
  for (std::size_t edge = 0; edge < edges.size(); ++edge) offsets[edge + 1] = offsets[edge] + edges[edge].size;
  return offsets;
}

}  // namespace seedjudge::hypergraph
