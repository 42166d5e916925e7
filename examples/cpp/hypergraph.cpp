// Starts from a greedy partition, then moves single nodes to whichever part lowers the cost most.
//
// $ build/solver solve hypergraph --track n_h_edges=10000 --seed demo --solver mine
#include <numeric>

#include "challenges/hypergraph/challenge.hpp"
#include "solvers/hypergraph/balance/rebalance.hpp"
#include "solvers/hypergraph/greedy.hpp"
#include "solvers/solver.hpp"

namespace {

using namespace seedjudge;
using namespace seedjudge::hypergraph;

void move_if_better(PartitionState& state, MoveCosts& costs, NodeId node) {
  if (!state.may_leave(node)) return;
  const auto& [graph, rules] = state.problem();
  costs.evaluate(state, node);
  std::optional<PartId> best;
  for (const PartId part : costs.neighbours()) {
    const bool fits = state.load(part) + graph.node_weights[node] <= rules.max_part_weight;
    if (fits && (!best || costs.to(part) < costs.to(*best))) best = part;
  }
  if (best && costs.to(*best) < 0) state.move(node, *best);
}

Solved<Partition> solve(const Instance& instance, const SolveRequest& request) {
  const Problem problem{instance.graph, instance.rules};
  Random random{request.seed.word(0)};
  PartitionState state{problem, greedy_partition(problem)};
  if (!rebalance(state, random, request.context.threads)) fail_to_pack(instance.rules);

  std::vector<NodeId> order(instance.graph.node_count());
  std::iota(order.begin(), order.end(), 0);
  MoveCosts costs{instance.rules.parts};
  for (auto passes = request.settings.integer("passes", 0, 1'000'000); passes > 0; --passes) {
    random.shuffle(std::span{order});
    for (const NodeId node : order) move_if_better(state, costs, node);
  }
  return {.solution = state.partition()};
}

const SolverRegistration<Partitioning> registration{
    {.name = "mine", .summary = "Moves single nodes", .settings = {{"passes", "30", "how often to visit each node"}}},
    solve};

}  // namespace
