#include "challenges/hypergraph/hypergraph.hpp"

#include <algorithm>
#include <numeric>
#include <utility>

namespace seedjudge::hypergraph {

void IdLists::end_set() {
  ids.edit([start = offsets.back()](std::vector<std::uint32_t>& all) {
    std::sort(all.begin() + start, all.end());
    all.erase(std::unique(all.begin() + start, all.end()), all.end());
  });
  end_list();
}

IdLists IdLists::transposed(std::uint32_t id_count) const {
  // The counts are stored at index id + 2, so that each list's cursor ends up as the next list's offset.
  std::vector<std::uint32_t> cursors(std::size_t{id_count} + 2);
  std::vector<std::uint32_t> lists(ids.size());
  for (const std::uint32_t id : ids) ++cursors[id + 2];
  std::partial_sum(cursors.begin(), cursors.end(), cursors.begin());
  for (std::uint32_t list = 0; list < size(); ++list)
    for (const std::uint32_t id : (*this)[list]) lists[cursors[id + 1]++] = list;
  cursors.pop_back();
  return {std::move(cursors), std::move(lists)};
}

Hypergraph Hypergraph::weighted(IdLists pins, Weights node_weights, Weights edge_weights) {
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
