#include "solvers/hypergraph/several_weights/cycles.hpp"

#include <array>
#include <cmath>
#include <numeric>

#include "solvers/hypergraph/coarsen/coarseners.hpp"
#include "solvers/hypergraph/coarsen/hierarchy.hpp"
#include "solvers/hypergraph/subgraphs.hpp"

namespace seedjudge::hypergraph {
namespace {

/// A coarse level that misses its limits leaves the rest to the finer ones.
constexpr std::uint32_t coarse_repairs = 20;
/// By how many typical nodes a coarse level may miss each limit.
constexpr double coarse_tolerance = 1;

Coarsening coarsening_for(PartId parts, std::size_t variety) {
  const NodeId nodes_per_part = variety / 2 % 2 == 0 ? 12 : 24;
  // Deep coarsening can hide the best border between a few parts, so half of those cycles stop early.
  const PartId fewest_parts = variety / 4 % 2 == 0 ? 4 : 32;
  return {.coarsest_nodes = nodes_per_part * std::max(fewest_parts, parts),
          .weight_spread = 3,
          .shrink = 3,
          .affinity = variety % 2 == 0 ? Affinity::wide : Affinity::near};
}

/// Sweeps are cheaper on coarser levels, and do more.
std::uint32_t sweeps_on(const Hypergraph& level, const Hypergraph& finest, std::uint32_t on_finest) {
  const double smallness = static_cast<double>(finest.pin_count()) / static_cast<double>(1 + level.pin_count());
  return static_cast<std::uint32_t>(on_finest * std::clamp(std::sqrt(smallness), 1.0, 4.0));
}

/// The demands on every level but the finest, from the finer to the coarser.
std::vector<Demands> coarse_demands(const Hierarchy& hierarchy, const Demands& finest) {
  std::vector<Demands> levels;
  for (std::size_t level = 1; level <= hierarchy.coarsest(); ++level) {
    Partition clusters(hierarchy.at(level).graph.node_count());
    std::iota(clusters.begin(), clusters.end(), 0);
    const Demands& finer = levels.empty() ? finest : levels.back();
    levels.push_back({finest.kinds, finer.loads(hierarchy.to_finer(level, clusters), clusters.size()), finest.limits});
  }
  return levels;
}

/// The last level of a bisection is itself a coarse one, so how it ends is a choice.
struct Cycle {
  const Cycles& plan;
  std::uint32_t last_repairs;
  double last_tolerance;

  [[nodiscard]] Attempt run(const Problem& problem, const Demands& demands, std::span<const Attempt> parents,
                            std::size_t variety, Random random, Budget budget) const {
    Population kept;
    for (const Attempt& parent : parents) kept.push_back({.parts = parent.parts});
    const Coarsening coarsening = coarsening_for(problem.rules.parts, variety);
    const Hierarchy hierarchy{problem, CpuCoarsener{plan.threads}, coarsening, kept, random.next()};
    const std::vector<Demands> coarse = coarse_demands(hierarchy, demands);
    const auto demands_on = [&](std::size_t level) -> const Demands& {
      return level == 0 ? demands : coarse[level - 1];
    };

    const std::size_t coarsest = hierarchy.coarsest();
    constexpr double initial_share = 0.25;
    Partition partition =
        parents.empty() ? initial(hierarchy.at(coarsest), demands_on(coarsest), random, budget.take(initial_share))
                        : hierarchy.to_coarsest(parents[0].parts);
    for (std::size_t level = coarsest;; --level) {
      const Problem here = hierarchy.at(level);
      const ChainPlan chain{.heat = parents.empty() ? 0.7 : 0.6,
                            .sweeps = sweeps_on(here.graph, problem.graph, plan.sweeps),
                            .repairs = level == 0 ? last_repairs : coarse_repairs};
      const Budget share = budget.take(1.0 / static_cast<double>(level + 1));
      if (level == 0 || !share.is_spent()) {
        Attempt found = run_chain(here, demands_on(level).loosened(level == 0 ? last_tolerance : coarse_tolerance),
                                  partition, chain, random, share);
        share.report(1);
        if (level == 0) return found;
        partition = std::move(found.parts);
      }
      partition = hierarchy.to_finer(level, partition);
    }
  }

 private:
  [[nodiscard]] Partition initial(const Problem& problem, const Demands& demands, Random& random, Budget budget) const {
    if (problem.rules.parts == 1 || demands.nodes() == 0) return Partition(demands.nodes());
    if (problem.rules.parts == 2) return from_chance(problem, demands, random, budget);

    const PartId middle = problem.rules.parts / 2;
    const Partition sides = bisection(problem, demands, middle, random, budget.take(1.0 / std::bit_width(middle + 1)));
    const std::vector<Subgraph> halves = split(problem.graph, problem.rules.objective, sides, 2);
    Partition partition(demands.nodes());
    for (const std::size_t side : {0, 1}) {
      const auto& [graph, nodes] = halves[side];
      const PartId first = side == 0 ? 0 : middle;
      std::vector<PartId> fixed;
      fixed.reserve(nodes.size());
      for (const NodeId node : nodes)
        fixed.push_back(problem.is_free(node) ? free_node : problem.fixed_part(node) - first);
      const Rules rules = unlimited(graph, side == 0 ? middle : problem.rules.parts - middle, problem.rules.objective,
                                    std::move(fixed));
      const Demands some = demands.restricted(nodes, first, rules.parts);
      const Budget share = budget.take(side == 0 ? 0.5 : 1);
      const Partition parts = rules.parts == 2 && !nodes.empty() ? bisection({graph, rules}, some, 1, random, share)
                                                                 : initial({graph, rules}, some, random, share);
      for (NodeId node = 0; node < nodes.size(); ++node) partition[nodes[node]] = first + parts[node];
    }
    return partition;
  }

  /// Each node's side: 0 for the parts before `middle`, and 1 for the rest.
  [[nodiscard]] Partition bisection(const Problem& problem, const Demands& demands, PartId middle, Random& random,
                                    Budget budget) const {
    Rules rules = unlimited(problem.graph, 2, problem.rules.objective, problem.rules.fixed);
    for (PartId& part : rules.fixed)
      if (part != free_node) part = part < middle ? 0 : 1;
    const Demands halves = demands.halved(middle);
    const Cycles shorter{plan.sweeps / 2, 1, plan.threads};
    Attempt best{.excess = HUGE_VAL};
    constexpr NodeId nodes_per_try = 40;
    const std::uint32_t tries = std::min(plan.bisections, 1 + demands.nodes() / nodes_per_try);
    for (std::uint32_t tried = 0; tried < tries && (tried == 0 || !budget.is_spent()); ++tried)
      best = std::min(best, Cycle{shorter, coarse_repairs, coarse_tolerance}.run({problem.graph, rules}, halves, {},
                                                                                 random.below(4), Random{random.next()},
                                                                                 budget.take(1.0 / (tries - tried))));
    return std::move(best.parts);
  }

  /// The best of a few random halves, annealed.
  [[nodiscard]] Partition from_chance(const Problem& problem, const Demands& demands, Random& random,
                                      const Budget& budget) const {
    const NodeId tries = std::clamp<NodeId>(demands.nodes() / 5, 2, 10);
    const ChainPlan chain{.heat = 1.5, .sweeps = plan.sweeps, .repairs = coarse_repairs};
    const Demands loose = demands.loosened(coarse_tolerance);
    Attempt best{.excess = HUGE_VAL};
    Partition sides(demands.nodes());
    for (NodeId tried = 0; tried < tries && (tried == 0 || !budget.is_spent()); ++tried) {
      for (NodeId node = 0; node < sides.size(); ++node)
        sides[node] = problem.is_free(node) ? random.below(2) : problem.fixed_part(node);
      best = std::min(best, run_chain(problem, loose, sides, chain, random, budget));
    }
    return std::move(best.parts);
  }
};

}  // namespace

Attempt Cycles::run(const Problem& problem, const Demands& demands, std::span<const Attempt> parents,
                    std::size_t variety, Random random, Budget budget) const {
  return Cycle{*this, final_repairs, 0}.run(problem, demands, parents, variety, random, budget);
}

Rules unlimited(const Hypergraph& graph, PartId parts, Objective objective, std::vector<PartId> fixed) {
  return {
      .parts = parts, .max_part_weight = graph.total_node_weight(), .objective = objective, .fixed = std::move(fixed)};
}

}  // namespace seedjudge::hypergraph
