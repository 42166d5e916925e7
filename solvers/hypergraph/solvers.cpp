#include "challenges/hypergraph/challenge.hpp"
#include "solvers/hypergraph/balance/rebalance.hpp"
#include "solvers/hypergraph/greedy.hpp"
#include "solvers/solver.hpp"

namespace seedjudge::hypergraph {
namespace {

Solved<Partition> solve_greedy(const Instance& instance, const SolveRequest& request) {
  const Problem problem{instance.graph, instance.rules};
  PartitionState state{problem, greedy_partition(problem)};
  Random random{request.seed.word(0)};
  if (!rebalance(state, random)) fail_to_pack(instance.rules);
  return {state.partition()};
}

const SolverRegistration<Partitioning> greedy{
    {.name = "greedy", .summary = "The baseline: TIG's kind of recursive bisection, in degree order"}, solve_greedy};

}  // namespace
}  // namespace seedjudge::hypergraph
