#include "solvers/hypergraph/initial/recursive_bisection.hpp"

#include <bit>
#include <optional>

#include "solvers/hypergraph/coarsen/coarseners.hpp"
#include "solvers/hypergraph/coarsen/hierarchy.hpp"
#include "solvers/hypergraph/initial/bisection.hpp"
#include "solvers/hypergraph/subgraphs.hpp"

namespace seedjudge::hypergraph {
namespace {

constexpr int portfolio_size = 4;
constexpr std::size_t patience = 40;

Partition best_of_portfolio(const Problem& problem, const SideLimits& limits, Random& random) {
  std::optional<Bisection> best;
  for (int attempt = 0; attempt < portfolio_size; ++attempt) {
    const PartId method = attempt % 3;  // All on side 0, all on side 1, or at random.
    Partition sides(problem.graph.node_count());
    for (NodeId node = 0; node < sides.size(); ++node)
      sides[node] = !problem.is_free(node) ? problem.fixed_part(node) : method < 2 ? method : random.below(2);
    Bisection bisection{problem, limits, std::move(sides)};
    bisection.improve(patience / 4, random);
    if (!best || bisection.rank() < best->rank()) best.emplace(std::move(bisection));
  }
  return best->sides();
}

Partition bisect(const Problem& problem, const SideLimits& limits, Random& random, ThreadPool& threads) {
  const Coarsening coarsening{.coarsest_nodes = 80,
                              .weight_spread = 3,
                              .shrink = 2.5,
                              .affinity = random.below(2) == 0 ? Affinity::wide : Affinity::near};
  const Hierarchy hierarchy{problem, CpuCoarsener{threads}, coarsening, {}, random.next()};
  Partition sides = best_of_portfolio(hierarchy.at(hierarchy.coarsest()), limits, random);
  for (std::size_t level = hierarchy.coarsest(); level > 0; --level) {
    Bisection bisection{hierarchy.at(level - 1), limits, hierarchy.to_finer(level, sides)};
    bisection.improve(patience, random);
    sides = bisection.sides();
  }
  return sides;
}

/// Shares the slack evenly among the bisections still to come.
SideLimits side_limits(const Problem& problem, const std::array<PartId, 2>& parts) {
  const Rules& rules = problem.rules;
  const double even = static_cast<double>(problem.graph.total_node_weight()) / rules.parts;
  const double slack = std::max(0.0, static_cast<double>(rules.max_part_weight) - even);
  const double per_part = std::min(even * rules.parts, even + slack / std::bit_width(rules.parts - 1));
  return {static_cast<Weight>(per_part * parts[0]) + 1, static_cast<Weight>(per_part * parts[1]) + 1};
}

Partition bisect_recursively(const Problem& problem, std::uint64_t seed, ThreadPool& threads) {
  const Hypergraph& graph = problem.graph;
  const Rules& rules = problem.rules;
  Partition partition(graph.node_count());
  if (rules.parts == 1 || partition.empty()) return partition;

  const std::array<PartId, 2> parts{rules.parts / 2, rules.parts - rules.parts / 2};
  Rules halves{.parts = 2, .fixed = rules.fixed};
  for (PartId& part : halves.fixed)
    if (part != free_node) part = part < parts[0] ? 0 : 1;
  Random random{seed};
  Partition sides = bisect({graph, halves}, side_limits(problem, parts), random, threads);
  if (rules.parts == 2) return sides;

  const std::vector<Subgraph> subgraphs = split(graph, rules.objective, sides, 2);
  const std::array seeds{random.next(), random.next()};
  threads.run(2, [&](std::size_t side) {
    const auto& [subgraph, nodes] = subgraphs[side];
    const PartId first_part = side == 0 ? 0 : parts[0];
    Rules own{.parts = parts[side], .max_part_weight = rules.max_part_weight, .objective = rules.objective};
    if (!rules.fixed.empty())
      for (const NodeId node : nodes)
        own.fixed.push_back(problem.is_free(node) ? free_node : rules.fixed[node] - first_part);
    const Partition within = bisect_recursively({subgraph, own}, seeds[side], threads);
    for (NodeId node = 0; node < nodes.size(); ++node) partition[nodes[node]] = first_part + within[node];
  });
  return partition;
}

}  // namespace

Population RecursiveBisection::partition(const Problem& problem, std::uint64_t seed, Budget budget) const {
  Population population(count_);
  threads_.run(count_, [&](std::size_t i) {
    if (i == 0 || !budget.is_spent()) population[i].parts = bisect_recursively(problem, mix64(seed + i), threads_);
  });
  std::erase_if(population, [](const Candidate& candidate) { return candidate.parts.empty(); });
  return population;
}

}  // namespace seedjudge::hypergraph
