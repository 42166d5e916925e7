#include "solvers/hypergraph/refine/flows.hpp"

#include <functional>
#include <unordered_map>

#include "common/system/threads.hpp"
#include "solvers/hypergraph/refine/pair_cutter.hpp"

namespace seedjudge::hypergraph {
namespace {

/// The borders of the parts that are marked, heaviest first. Edges that touch many parts say little about any two.
std::vector<Border> borders_of(const PartitionState& state, const std::vector<bool>& is_marked, Random& random) {
  constexpr std::size_t most_parts = 8;
  const Hypergraph& graph = state.problem().graph;
  std::vector<Border> borders;
  std::unordered_map<std::uint64_t, std::size_t> places;
  for (EdgeId edge = 0; edge < graph.edge_count(); ++edge) {
    const auto shares = state.shares(edge);
    for (std::size_t i = 1; i < shares.size() && shares.size() <= most_parts; ++i) {
      for (std::size_t j = 0; j < i; ++j) {
        const auto [low, high] = std::minmax(shares[i].part, shares[j].part);
        if (!is_marked[low] && !is_marked[high]) continue;
        const auto [place, is_new] = places.try_emplace(std::uint64_t{low} << 32 | high, borders.size());
        if (is_new) borders.push_back({{low, high}});
        borders[place->second].edges.push_back(edge);
        borders[place->second].weight += graph.edge_weights[edge];
      }
    }
  }
  for (Border& border : borders) random.shuffle(std::span{border.edges});
  std::ranges::stable_sort(borders, std::greater{}, &Border::weight);
  return borders;
}

/// Takes out the first borders, but no more than `overlap` of any one part.
std::vector<Border> take_batch(std::vector<Border>& borders, PartId parts, std::uint32_t overlap) {
  std::vector<std::uint32_t> taken(parts);
  std::vector<Border> batch;
  std::vector<Border> rest;
  for (Border& border : borders) {
    const auto [first, second] = border.parts;
    const bool fits = std::max(taken[first], taken[second]) < overlap;
    if (fits) ++taken[first], ++taken[second];
    (fits ? batch : rest).push_back(std::move(border));
  }
  borders = std::move(rest);
  return batch;
}

/// Moves the nodes across the border, unless other moves have since made that a loss or upset the balance.
void try_crossing(PartitionState& state, const Border& border, std::vector<NodeId> nodes) {
  const auto [first, second] = border.parts;
  std::erase_if(nodes,
                [&border, &state](NodeId node) { return std::ranges::count(border.parts, state.part_of(node)) == 0; });
  const auto cross = [&state, &nodes, sum = first + second] {
    for (const NodeId node : nodes) state.move(node, sum - state.part_of(node));
  };
  const std::pair before{state.excess(first) + state.excess(second), state.cost()};
  cross();
  if (state.excess(first) + state.excess(second) > before.first || state.cost() > before.second) cross();
}

}  // namespace

void Flows::improve(PartitionState& state, Random random, const Budget& budget) const {
  const PartId parts = state.problem().rules.parts;
  double all_pins = work_.reach * static_cast<double>(state.problem().graph.pin_count());
  std::vector<PairCutter> cutters(threads().size(), PairCutter{state});
  std::vector<bool> has_changed(parts, true);
  double all_weight = 1;
  constexpr double least_gain = 0.003;
  for (std::uint32_t round = 0; round < work_.rounds && !budget.is_spent(); ++round) {
    const Weight before = state.cost();
    std::vector<Border> borders = borders_of(state, std::exchange(has_changed, std::vector<bool>(parts)), random);
    for (const Border& border : borders) all_weight += round == 0 ? static_cast<double>(border.weight) : 0;
    const auto pins_for = [&](const Border& border) {
      constexpr double most = 1 << 24;
      return static_cast<std::size_t>(std::min(most, all_pins * static_cast<double>(border.weight) / all_weight));
    };
    // A region that is hardly wider than its border holds no move that simpler searches miss.
    std::erase_if(borders, [&](const Border& border) { return pins_for(border) < 8 * border.edges.size() + 16; });
    while (!borders.empty() && !budget.is_spent()) {
      const std::vector<Border> batch = take_batch(borders, parts, work_.overlap);
      std::vector<std::vector<NodeId>> crossings(batch.size());
      share_out(threads(), batch.size(), [&](std::size_t worker, std::size_t i) {
        if (!budget.is_spent()) crossings[i] = cutters[worker].cut(batch[i], pins_for(batch[i]));
      });
      for (std::size_t i = 0; i < batch.size(); ++i) {
        if (crossings[i].empty()) continue;
        try_crossing(state, batch[i], std::move(crossings[i]));
        for (const PartId part : batch[i].parts) has_changed[part] = true;
      }
    }
    const double gain = 1 - static_cast<double>(state.cost()) / static_cast<double>(std::max<Weight>(1, before));
    if (gain <= least_gain || state.cost() == 0) return;
    // Where cuts find much that single moves have missed, they are worth a wider look.
    constexpr double rich_gain = 0.015;
    if (gain > rich_gain && all_pins < 4 * static_cast<double>(state.problem().graph.pin_count())) all_pins *= 2;
  }
}

}  // namespace seedjudge::hypergraph
