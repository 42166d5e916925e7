#include <algorithm>
#include <numeric>

#include "knapsack.hpp"
#include "solvers/solver.hpp"

namespace seedjudge::knapsack {
namespace {

Solved<Knapsack::Solution> solve_greedily(const Knapsack::Instance& instance, const SolveRequest& /*request*/) {
  const std::vector<Item>& items = instance.items;
  std::vector<std::size_t> order(items.size());
  std::iota(order.begin(), order.end(), 0);
  std::ranges::stable_sort(order, [&](std::size_t a, std::size_t b) {
    return items[a].value * items[b].weight > items[b].value * items[a].weight;
  });

  Knapsack::Solution taken(items.size());
  std::int64_t room = instance.capacity;
  for (const std::size_t item : order) {
    if (items[item].weight > room) continue;
    taken[item] = 1;
    room -= items[item].weight;
  }
  return {.solution = std::move(taken)};
}

const SolverRegistration<Knapsack> greedy{{.name = "greedy", .summary = "Takes the most value for its weight first"},
                                          solve_greedily};

}  // namespace
}  // namespace seedjudge::knapsack
