#include "solvers/hypergraph/initial/recursive_bisection.hpp"

#include <bit>
#include <optional>

#include "solvers/hypergraph/balance/candidates.hpp"
#include "solvers/hypergraph/coarsen/coarseners.hpp"
#include "solvers/hypergraph/coarsen/edge_coarsener.hpp"
#include "solvers/hypergraph/coarsen/hierarchy.hpp"
#include "solvers/hypergraph/initial/bisection.hpp"
#include "solvers/hypergraph/statistics.hpp"
#include "solvers/hypergraph/subgraphs.hpp"

namespace seedjudge::hypergraph {
namespace {

constexpr std::size_t patience = 40;

/// The last node that a breadth-first search reaches, along edges that span no great share of the hypergraph.
NodeId far_from(const Hypergraph& graph, NodeId start) {
  std::vector<NodeId> queue{start};
  std::vector<bool> is_queued(graph.node_count());
  std::vector<bool> is_followed(graph.edge_count());
  is_queued[start] = true;
  for (std::size_t next = 0; next < queue.size(); ++next) {
    for (const EdgeId edge : graph.incident[queue[next]]) {
      if (is_followed[edge] || graph.pins[edge].size() > 2 + graph.node_count() / 4) continue;
      is_followed[edge] = true;
      for (const NodeId pin : graph.pins[edge]) {
        if (!is_queued[pin]) queue.push_back(pin);
        is_queued[pin] = true;
      }
    }
  }
  return queue.back();
}

auto best_of_portfolio(const Problem& problem, const SideLimits& limits, std::size_t attempts, Random& random) {
  std::optional<Bisection> best;
  for (std::size_t attempt = 0; attempt < attempts; ++attempt) {
    const PartId method = attempt % 3;  // All on side 0, all on side 1, or at random.
    Partition sides(problem.graph.node_count());
    for (NodeId node = 0; node < sides.size(); ++node)
      sides[node] = !problem.is_free(node) ? problem.fixed_part(node) : method < 2 ? method : random.below(2);
    // A side that grows from the rim has a border on one hand only.
    if (attempt % 4 == 0) {
      const NodeId rim = far_from(problem.graph, random.below(sides.size()));
      if (problem.is_free(rim)) sides[rim] = 1 - sides[rim];
    }
    Bisection bisection{problem, limits, std::move(sides)};
    bisection.improve(patience / 4, random);
    if (!best || bisection.rank() < best->rank()) best.emplace(std::move(bisection));
  }
  return std::pair{best->rank(), best->sides()};
}

/// The sides, after their rank.
using Ranked = std::pair<Bisection::Rank, Partition>;

Ranked bisect_along(const Hierarchy& hierarchy, const SideLimits& limits, Random& random) {
  const Problem coarsest = hierarchy.at(hierarchy.coarsest());
  // Attempts cost little where the coarsest level is far smaller than the finest.
  const std::size_t shrinkage = hierarchy.at(0).graph.pin_count() / (1 + coarsest.graph.pin_count());
  Ranked result = best_of_portfolio(coarsest, limits, std::clamp<std::size_t>(shrinkage, 4, 16), random);
  for (std::size_t level = hierarchy.coarsest(); level > 0; --level) {
    Bisection bisection{hierarchy.at(level - 1), limits, hierarchy.to_finer(level, result.second)};
    bisection.improve(patience, random);
    result = {bisection.rank(), bisection.sides()};
  }
  return result;
}

Hypergraph with_edges(const Hypergraph& graph, const std::vector<EdgeId>& kept) {
  IdLists pins;
  std::vector<Weight> edge_weights;
  for (const EdgeId edge : kept) {
    pins.ids.insert(pins.ids.end(), graph.pins[edge].begin(), graph.pins[edge].end());
    pins.end_list();
    edge_weights.push_back(graph.edge_weights[edge]);
  }
  return Hypergraph::weighted(std::move(pins), graph.node_weights, std::move(edge_weights));
}

/// An edge that fits on neither side is cut whatever happens, and would only put all its pins on the border.
/// Returns the hypergraph without such edges, if it has any.
std::optional<Hypergraph> without_lost_edges(const Hypergraph& graph, const SideLimits& limits) {
  std::vector<EdgeId> kept;
  for (EdgeId edge = 0; edge < graph.edge_count(); ++edge) {
    Weight weight = 0;
    for (const NodeId pin : graph.pins[edge]) weight += graph.node_weights[pin];
    if (weight <= std::max(limits[0], limits[1])) kept.push_back(edge);
  }
  if (kept.size() == graph.edge_count()) return std::nullopt;
  return with_edges(graph, kept);
}

/// The hypergraph with only the edges that weigh most for their size, if it has more than `most_pins`.
std::optional<Hypergraph> thinned(const Hypergraph& graph, std::size_t most_pins, std::uint64_t seed) {
  if (graph.pin_count() <= most_pins) return std::nullopt;
  std::vector<std::pair<double, EdgeId>> ranked;
  ranked.reserve(graph.edge_count());
  for (EdgeId edge = 0; edge < graph.edge_count(); ++edge) {
    // Without chance, all of the many edges of one weight and size would stay or go together.
    const double chance = 1 + 1 * static_cast<double>(mix64(seed + edge) >> 32) * 0x1p-32;
    ranked.emplace_back(
        chance * static_cast<double>(graph.edge_weights[edge]) / static_cast<double>(graph.pins[edge].size()), edge);
  }
  const auto last = ranked.begin() + static_cast<std::ptrdiff_t>(ranked.size() * most_pins / graph.pin_count());
  std::ranges::nth_element(ranked, last, std::greater{});
  std::vector<EdgeId> kept;
  for (const auto& [rank, edge] : std::span{ranked.begin(), last}) kept.push_back(edge);
  std::ranges::sort(kept);
  return with_edges(graph, kept);
}

Partition bisect(const Problem& whole, const SideLimits& limits, Random& random, ThreadPool& threads) {
  const auto pruned = without_lost_edges(whole.graph, limits);
  const Problem problem{pruned ? *pruned : whole.graph, whole.rules};
  Coarsening coarsening{.coarsest_nodes = 80,
                        .weight_spread = 3,
                        .shrink = 2.5,
                        .affinity = random.below(2) == 0 ? Affinity::wide : Affinity::near};
  Ranked best = bisect_along({problem, CpuCoarsener{threads}, coarsening, {}, random.next()}, limits, random);
  if (has_large_edges(problem.graph)) {
    coarsening.weight_spread = 10;
    best =
        std::min(best, bisect_along({problem, EdgeCoarsener{threads}, coarsening, {}, random.next()}, limits, random));
  }
  return std::move(best.second);
}

/// Each side gets its share of the weight, and the slack is shared evenly among the bisections still to come.
SideLimits side_limits(const Problem& problem, const std::array<PartId, 2>& parts) {
  const auto total = static_cast<double>(problem.graph.total_node_weight());
  const std::array capacity{problem.capacity(0, parts[0]), problem.capacity(parts[0], parts[1])};
  const double fill = total / std::max(1.0, capacity[0] + capacity[1]);
  const double allowed = fill + std::max(0.0, 1 - fill) / std::bit_width(problem.rules.parts - 1);
  std::array<Weight, 2> needed{};
  for (PartId part = 0; part < problem.rules.parts; ++part)
    needed[part < parts[0] ? 0 : 1] += problem.rules.limits(part).least;
  const auto limit = [&](std::size_t side) {
    const double most = std::min(allowed * capacity[side], total - static_cast<double>(needed[1 - side]));
    return std::max(static_cast<Weight>(std::max(fill * capacity[side], most)) + 1, needed[side]);
  };
  return {limit(0), limit(1)};
}

Partition bisect_recursively(const Problem& problem, std::uint64_t seed, ThreadPool& threads, const Budget& budget) {
  const Hypergraph& graph = problem.graph;
  const Rules& rules = problem.rules;
  Partition partition(graph.node_count());
  if (rules.parts == 1 || partition.empty()) return partition;
  budget.throw_if_cancelled();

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
    Rules own = rules_for(rules, first_part, parts[side]);
    if (!rules.fixed.empty())
      for (const NodeId node : nodes)
        own.fixed.push_back(problem.is_free(node) ? free_node : rules.fixed[node] - first_part);
    const Partition within = bisect_recursively({subgraph, own}, seeds[side], threads, budget);
    for (NodeId node = 0; node < nodes.size(); ++node) partition[nodes[node]] = first_part + within[node];
  });
  return partition;
}

}  // namespace

Population RecursiveBisection::partition(const Problem& problem, std::uint64_t seed, Budget budget) const {
  const auto thinner = thinned(problem.graph, std::size_t{most_degree_} * problem.graph.node_count(), seed);
  const Problem bisected{thinner ? *thinner : problem.graph, problem.rules};
  Population population(count_);
  threads_.run(count_, [&](std::size_t i) {
    if (i == 0 || !budget.is_spent())
      population[i].parts = bisect_recursively(bisected, mix64(seed + i), threads_, budget);
  });
  std::erase_if(population, [](const Candidate& candidate) { return candidate.parts.empty(); });
  if (budget.is_spent()) return population;
  return rebalance_candidates(problem, std::move(population), Remedy::moves, seed, threads_, Budget{});
}

}  // namespace seedjudge::hypergraph
