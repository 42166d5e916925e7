#include <algorithm>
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

IdLists pick_lists(const IdLists& lists, std::span<const std::uint32_t> picks, ThreadPool& threads) {
  IdLists picked{.offsets = std::vector<std::uint32_t>(picks.size() + 1)};
  for (std::size_t i = 0; i < picks.size(); ++i) picked.offsets[i + 1] = picked.offsets[i] + lists[picks[i]].size();
  picked.ids.resize(picked.offsets.back());
  threads.run_ranges(picks.size(), /*grain=*/8192, [&](std::size_t begin, std::size_t end) {
    for (std::size_t i = begin; i < end; ++i) std::ranges::copy(lists[picks[i]], &picked.ids[picked.offsets[i]]);
  });
  return picked;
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
  Hypergraph& graph = result.graph;
  threads.run(3, [&](std::size_t task) {
    if (task == 0) {
      graph.incident = pick_lists(incident, old_ids, threads);
      graph.pins = graph.incident.transposed(recipe.size);  // This also sorts them.
    } else if (task == 1) {
      const Partition baseline = greedy_bisection(incident, recipe.size, threads);
      result.baseline_partition.reserve(old_ids.size());
      for (const NodeId node : old_ids) result.baseline_partition.push_back(baseline[node]);
    } else {
      graph.node_weights.assign(old_ids.size(), 1);
      graph.edge_weights.assign(recipe.size, 1);
    }
  });
  return result;
}

}  // namespace seedjudge::hypergraph
