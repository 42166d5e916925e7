#include "challenges/hypergraph/hypergraph.hpp"

#include <numeric>
#include <utility>

namespace seedjudge::hypergraph {

IdLists IdLists::transposed(std::uint32_t id_count) const {
  // Counted two places up, each list's cursor ends as the next list's offset.
  IdLists result{.offsets = std::vector<std::uint32_t>(std::size_t{id_count} + 2),
                 .ids = std::vector<std::uint32_t>(ids.size())};
  for (const std::uint32_t id : ids) ++result.offsets[id + 2];
  std::partial_sum(result.offsets.begin(), result.offsets.end(), result.offsets.begin());
  for (std::uint32_t list = 0; list < size(); ++list)
    for (const std::uint32_t id : (*this)[list]) result.ids[result.offsets[id + 1]++] = list;
  result.offsets.pop_back();
  return result;
}

Hypergraph Hypergraph::weighted(IdLists pins, std::vector<Weight> node_weights, std::vector<Weight> edge_weights) {
  IdLists incident = pins.transposed(static_cast<NodeId>(node_weights.size()));
  return {std::move(pins), std::move(incident), std::move(node_weights), std::move(edge_weights)};
}

Hypergraph Hypergraph::unweighted(IdLists pins, NodeId nodes) {
  const EdgeId edges = pins.size();
  return weighted(std::move(pins), std::vector<Weight>(nodes, 1), std::vector<Weight>(edges, 1));
}

Weight Hypergraph::total_node_weight(WeightKind kind) const {
  return std::reduce(node_weights_of(kind).begin(), node_weights_of(kind).end());
}

}  // namespace seedjudge::hypergraph
