#include "solvers/hypergraph/coarsen/edge_coarsener.hpp"

#include <numeric>

#include "solvers/hypergraph/coarsen/coarseners.hpp"

namespace seedjudge::hypergraph {

Contraction EdgeCoarsener::coarsen(const Hypergraph& graph, const ClusterLimits& limits, std::uint64_t seed) const {
  std::vector<EdgeId> order(graph.edge_count());
  std::iota(order.begin(), order.end(), 0);
  Random{seed}.shuffle(std::span{order});
  std::ranges::stable_sort(order, {}, [&](EdgeId edge) {
    return static_cast<double>(graph.pins[edge].size()) / static_cast<double>(1 + graph.edge_weights[edge]);
  });

  std::vector<NodeId> leaders(graph.node_count());
  std::iota(leaders.begin(), leaders.end(), 0);
  std::vector<bool> is_taken(graph.node_count());
  for (const EdgeId edge : order) {
    const auto pins = graph.pins[edge];
    Weight weight = 0;
    const auto may_join = [&](NodeId pin) {
      weight += graph.node_weights[pin];
      return !is_taken[pin] && weight <= limits.max_weight && limits.kinds[pin] == limits.kinds[pins[0]];
    };
    if (pins.size() < 2 || !std::ranges::all_of(pins, may_join)) continue;
    for (const NodeId pin : pins) {
      leaders[pin] = pins[0];
      is_taken[pin] = true;
    }
  }
  return contract(graph, leaders, threads_);
}

}  // namespace seedjudge::hypergraph
