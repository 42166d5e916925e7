#include "challenges/hypergraph/generator/generator.hpp"

#include <algorithm>
#include <bit>
#include <bitset>

#include "challenges/hypergraph/generator/cpu/lane_scan.hpp"
#include "challenges/hypergraph/generator/greedy_bisection.hpp"
#include "challenges/hypergraph/generator/sample.hpp"
#include "challenges/hypergraph/generator/stable_order.hpp"
#include "challenges/hypergraph/generator/xorwow.hpp"
#include "common/error.hpp"
#include "common/text/format.hpp"

namespace seedjudge::hypergraph {
namespace {

Sample sample_on_device(const Recipe& recipe, const Context& context) {
  if (context.device == Device::gpu) {
    if (const auto why = why_no_gpu())
      throw MachineError{ErrorCode::no_gpu, formatted("cannot generate on a GPU: {}", *why)};
    if constexpr (SEEDJUDGE_HAS_CUDA) return sample_on_gpu(recipe, context.progress, hardware_checksums());
  }
  return sample_on_cpu(recipe, context, available_lane_scans().front());
}

}  // namespace

SeededHypergraph generate_seeded(const Seed& seed, EdgeId edges, const Context& context) {
  if (edges < min_seeded_edges || edges > max_seeded_edges)
    throw InputError{ErrorCode::out_of_range, formatted("a seeded hypergraph has {} to {} edges, not {}",
                                                        min_seeded_edges, max_seeded_edges, edges)};
  const Recipe recipe{seed, edges};
  return finish_instance(recipe, sample_on_device(recipe, context).pins, context.threads);
}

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

Weight SeededHypergraph::baseline_km1() const {
  Weight km1 = 0;
  for (EdgeId edge = 0; edge < graph.edge_count(); ++edge) {
    std::bitset<seeded_parts> touched;
    for (const NodeId pin : graph.pins[edge]) touched[baseline_partition[pin]] = true;
    km1 += static_cast<Weight>(touched.count()) - 1;
  }
  return km1;
}

}  // namespace seedjudge::hypergraph
