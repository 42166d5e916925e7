#include "solvers/hypergraph/balance/candidates.hpp"

#include <tuple>

#include "solvers/hypergraph/balance/rebalance.hpp"

namespace seedjudge::hypergraph {
namespace {

/// Makes the moves that lower the cost, best first. Otherwise rebalancing would use up the room that they need.
void fill_spare_room(PartitionState& state, ThreadPool& threads) {
  const auto gainful_move = [&](NodeId node, MoveCosts& costs) -> std::optional<Move> {
    if (!state.may_leave(node)) return std::nullopt;
    costs.evaluate(state, node);
    std::pair<Weight, PartId> best;
    for (const PartId part : costs.neighbours())
      if (state.fits(node, part)) best = std::min(best, {costs.to(part), part});
    if (best.first == 0) return std::nullopt;
    const Weight weight = std::max<Weight>(1, state.problem().graph.node_weights[node]);
    return Move{static_cast<double>(best.first) / static_cast<double>(weight), node, best.second};
  };
  MoveCosts costs{state.problem().rules.parts};
  for (auto queue = survey_moves(state.problem(), threads, gainful_move); !queue.empty(); queue.pop()) {
    if (!state.fits(queue.top().node, queue.top().to)) continue;
    if (const auto move = gainful_move(queue.top().node, costs)) state.move(move->node, move->to);
  }
}

}  // namespace

Population rebalance_candidates(const Problem& problem, Population population, Remedy remedy, std::uint64_t seed,
                                ThreadPool& threads, const Budget& budget) {
  threads.run(population.size(), [&](std::size_t i) {
    Candidate& candidate = population[i];
    if (candidate.is_exact && (candidate.excess == 0 || remedy == Remedy::moves)) return;
    PartitionState state{problem, std::move(candidate.parts), threads};
    if (!state.is_valid() && !budget.is_spent()) fill_spare_room(state, threads);
    Random random{mix64(seed + i)};
    std::ignore = remedy == Remedy::moves ? rebalance_by_moves(state, threads) : rebalance(state, random, threads);
    candidate.take_from(state);
  });
  std::ranges::stable_sort(population, {}, &Candidate::rank);
  return population;
}

}  // namespace seedjudge::hypergraph
