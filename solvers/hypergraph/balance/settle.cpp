#include "solvers/hypergraph/balance/settle.hpp"

#include "solvers/hypergraph/balance/rebalance.hpp"

namespace seedjudge::hypergraph {
namespace {

bool has_room(const PartitionState& state, PartId part, NodeId node) {
  const auto& [graph, rules] = state.problem();
  return state.load(part) + graph.node_weights[node] <= rules.max_part_weight;
}

/// The cheapest move that the limits allow, unless it raises the cost. Of equals, staying among them, a random one.
std::optional<Move> best_move(const PartitionState& state, NodeId node, MoveCosts& costs, Random random) {
  if (!state.may_leave(node)) return std::nullopt;
  costs.evaluate(state, node);
  PartId best = state.part_of(node);
  Weight least = 0;
  std::uint32_t equals = 1;
  for (const PartId part : costs.neighbours()) {
    if (costs.to(part) > least || !has_room(state, part, node)) continue;
    if (std::exchange(least, costs.to(part)) > costs.to(part)) equals = 0;
    if (random.below(++equals) == 0) best = part;
  }
  if (best == state.part_of(node)) return std::nullopt;
  const Weight weight = std::max<Weight>(1, state.problem().graph.node_weights[node]);
  return Move{static_cast<double>(least) / static_cast<double>(weight), node, best};
}

/// Room in a sought-after part would be wasted on whichever node came first, so the best gains go first.
void fill_spare_room(PartitionState& state, ThreadPool& threads, const Budget& budget) {
  const auto gainful_move = [&](NodeId node, MoveCosts& costs) {
    const auto move = budget.is_spent() ? std::nullopt : best_move(state, node, costs, Random{node});
    return move && move->cost_per_weight < 0 ? move : std::nullopt;
  };
  MoveCosts costs{state.problem().rules.parts};
  for (auto queue = survey_moves(state.problem(), threads, gainful_move); !queue.empty(); queue.pop()) {
    if (!has_room(state, queue.top().to, queue.top().node)) continue;
    if (const auto move = gainful_move(queue.top().node, costs)) state.move(move->node, move->to);
  }
}

void descend(PartitionState& state, std::uint32_t sweeps, Random& random, const Budget& budget) {
  MoveCosts costs{state.problem().rules.parts};
  for (std::uint32_t sweep = 0; sweep < sweeps; ++sweep)
    for (NodeId node = 0; node < state.partition().size() && !budget.is_spent(); ++node)
      if (const auto move = best_move(state, node, costs, Random{random.next()})) state.move(node, move->to);
}

}  // namespace

Population settle(const Problem& problem, Population population, std::uint32_t descent_sweeps, std::uint64_t seed,
                  ThreadPool& threads, const Budget& budget) {
  threads.run(population.size(), [&](std::size_t i) {
    Candidate& candidate = population[i];
    PartitionState state{problem, std::exchange(candidate.parts, {})};
    Random random{mix64(seed + i)};
    fill_spare_room(state, threads, budget);
    if (!rebalance(state, random, threads, budget)) return;
    descend(state, descent_sweeps, random, budget);
    candidate.parts = state.partition();
    candidate.score = static_cast<double>(state.cost());
  });
  std::erase_if(population, [](const Candidate& candidate) { return candidate.parts.empty(); });
  std::ranges::stable_sort(population, {}, &Candidate::score);
  return population;
}

}  // namespace seedjudge::hypergraph
