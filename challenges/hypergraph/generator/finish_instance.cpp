#include <bit>

#include "challenges/hypergraph/generator/sample.hpp"
#include "challenges/hypergraph/generator/stable_order.hpp"
#include "challenges/hypergraph/generator/xorwow.hpp"
#include "challenges/hypergraph/greedy_bisection.hpp"

namespace seedjudge::hypergraph {
namespace {

std::vector<NodeId> shuffled_nodes(const Recipe& recipe) {
  Xorwow stream = Xorwow::seeded(recipe.shuffle_seed);
  std::vector<std::uint32_t> draws(recipe.size);
  // Positive floats are ordered as their bits are.
  for (std::uint32_t& draw : draws) draw = std::bit_cast<std::uint32_t>(to_uniform(stream()));
  return stable_order(draws);
}

Hypergraph renumbered(const IdLists& incident, std::span<const NodeId> old_ids, EdgeId edges) {
  Hypergraph graph{.node_weights = std::vector<Weight>(old_ids.size(), 1),
                   .edge_weights = std::vector<Weight>(edges, 1)};
  graph.incident.offsets.reserve(old_ids.size() + 1);
  graph.incident.ids.reserve(incident.ids.size());
  for (const NodeId node : old_ids) {
    graph.incident.ids.insert(graph.incident.ids.end(), incident[node].begin(), incident[node].end());
    graph.incident.end_list();
  }
  graph.pins = graph.incident.transposed(edges);
  return graph;
}

}  // namespace

SeededHypergraph finish_instance(const Recipe& recipe, const IdLists& sampled_pins, ThreadPool& threads) {
  IdLists incident;
  std::vector<NodeId> old_ids;
  threads.run(2, [&](std::size_t task) {
    if (task == 0) incident = sampled_pins.transposed(recipe.size);
    if (task == 1) old_ids = shuffled_nodes(recipe);
  });
  std::erase_if(old_ids, [&](NodeId node) { return incident[node].empty(); });

  SeededHypergraph result;
  threads.run(2, [&](std::size_t task) {
    if (task == 0) {
      result.graph = renumbered(incident, old_ids, recipe.size);
    } else {
      const Partition baseline = greedy_bisection(incident, recipe.size, threads);
      for (const NodeId node : old_ids) result.baseline_partition.push_back(baseline[node]);
    }
  });
  return result;
}

}  // namespace seedjudge::hypergraph
