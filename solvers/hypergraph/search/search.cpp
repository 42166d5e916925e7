#include "solvers/hypergraph/search/search.hpp"

#include "solvers/hypergraph/balance/packing.hpp"
#include "solvers/hypergraph/balance/settle.hpp"
#include "solvers/hypergraph/greedy.hpp"

namespace seedjudge::hypergraph {
namespace {

/// About what `settle` takes.
Seconds settling_time(const Problem& problem, const Context& context) {
  const Seconds per_pin{4e-8 + 2e-7 / context.threads.size()};
  return per_pin * static_cast<double>(problem.graph.pin_count());
}

/// Unless some node outweighs the slack, single moves can always restore the balance.
bool may_be_unpackable(const Problem& problem) {
  const auto& [graph, rules] = problem;
  const Weight even = graph.total_node_weight() / rules.parts;
  return std::ranges::max(graph.node_weights) >
         std::max<Weight>(1, std::min(rules.max_part_weight - even, even - rules.min_part_weight));
}

struct Search {
  Problem problem;
  const Phases& phases;
  const Plan& plan;
  const Context& context;

  [[nodiscard]] Population settled(Population population, Random& random, const Budget& budget) const {
    return settle(problem, std::move(population), plan.descent_sweeps, random.next(), context.threads, budget);
  }

  /// What a cycle starts from on the coarsest level: its first parent, or else new partitions.
  [[nodiscard]] Population first_candidates(const Hierarchy& hierarchy, Population parents, Random& random,
                                            Budget& budget) const {
    if (!parents.empty()) {
      parents.resize(1);
      parents[0].parts = hierarchy.to_coarsest(std::move(parents[0].parts));
      return parents;
    }
    const Problem coarsest = hierarchy.at(hierarchy.coarsest());
    if (budget.is_spent()) return {{.parts = greedy_partition(coarsest)}};
    constexpr double initial_share = 0.1;
    return phases.initial.partition(coarsest, random.next(), budget.take(initial_share));
  }

  /// Refines on every level from the coarsest to the finest, sharing out the budget by their work.
  [[nodiscard]] Population uncoarsened(const Hierarchy& hierarchy, const CyclePlan& steps, Population population,
                                       Random& random, Budget budget) const {
    const std::size_t coarsest = hierarchy.coarsest();
    std::vector<std::vector<Round>> rounds;
    std::vector<double> work_up_to{0};
    for (std::size_t level = 0; level <= coarsest; ++level) {
      rounds.push_back(steps.rounds(hierarchy.at(level), {level, coarsest}));
      work_up_to.push_back(work_up_to.back() + work_of(rounds.back()));
    }
    for (std::size_t level = coarsest;; --level) {
      const Budget share = budget.take(work_of(rounds[level]) / work_up_to[level + 1]);
      if (!share.is_spent())
        population =
            phases.refiner.refine(hierarchy.at(level), std::move(population), rounds[level], random.next(), share);
      if (level == 0) return population;
      for (Candidate& candidate : population) candidate.parts = hierarchy.to_finer(level, candidate.parts);
    }
  }

  /// Coarsens, then refines on every level on the way back. With no parent, the coarsest level is partitioned afresh.
  /// One parent makes a V-cycle. Two are recombined: only nodes that are together in both are merged, so the first
  /// can take over whole regions from the second in single moves.
  [[nodiscard]] Population cycle(Population parents, std::size_t number, Random random, const Budget& whole) const {
    Budget budget = whole.keeping_back(settling_time(problem, context));
    const CyclePlan& steps = parents.empty() ? plan.first : plan.later;
    const Coarsening& coarsening = steps.coarsenings[number % steps.coarsenings.size()];
    const Hierarchy hierarchy{problem, phases.coarsener, coarsening, parents, random.next(), budget};
    Population population = first_candidates(hierarchy, std::move(parents), random, budget);
    population = uncoarsened(hierarchy, steps, std::move(population), random, budget);
    return settled(std::move(population), random, whole);
  }

  /// Runs `count` cycles side by side. Child `i` takes the place of candidate `i` if it is no worse.
  template <class ParentsOf>
  void breed(Population& pool, std::size_t count, const ParentsOf& parents_of, std::size_t first_number, Random& random,
             const Budget& budget) const {
    std::vector<Population> children(count);
    const std::uint64_t seed = random.next();
    budget.share(context, count, [&](std::size_t i, const Budget& share) {
      if (!budget.is_spent() || (i == 0 && pool.empty()))
        children[i] = cycle(parents_of(i), first_number + i, Random{mix64(seed + i)}, share);
    });
    const std::size_t parents = pool.size();
    for (std::size_t i = 0; i < count; ++i) {
      if (children[i].empty()) continue;
      if (i >= parents)
        pool.push_back(std::move(children[i][0]));
      else if (children[i][0].score <= pool[i].score)
        pool[i] = std::move(children[i][0]);
    }
    std::ranges::stable_sort(pool, {}, &Candidate::score);
  }

  /// Recombines the pool for the plan's generations, or until nothing is cut.
  void evolve(Population& pool, Random& random, Budget budget) const {
    for (std::uint32_t generation = 0; generation < plan.generations && pool[0].score > 0; ++generation) {
      // Each of the best meets another mate in every generation.
      const auto couple = [&](std::size_t i) {
        if (pool.size() == 1) return pool;
        return Population{pool[i], pool[(i + 1 + generation % (pool.size() - 1)) % pool.size()]};
      };
      breed(pool, std::min<std::size_t>(plan.children, pool.size()), couple, generation, random,
            budget.take(1.0 / (plan.generations - generation)));
    }
  }
};

}  // namespace

std::optional<Candidate> search(const Problem& problem, const Phases& phases, const Plan& plan,
                                const std::optional<Partition>& start, std::uint64_t seed, const Context& context,
                                Budget budget) {
  const Search job{problem, phases, plan, context};
  Random random{seed};
  Population pool;
  if (start) pool = job.settled({{.parts = *start}}, random, budget);

  // A search for a packing is slow to fail, so it fails here, once. If it succeeds, it is there to fall back on.
  Population packed;
  if (pool.empty() && may_be_unpackable(problem)) {
    packed = job.settled({{.parts = pack_heaviest_first(problem, Fit::loosest)}}, random, Budget{Seconds{0}});
    if (packed.empty()) return std::nullopt;
  }

  const double first_share = static_cast<double>(plan.starts) / (plan.starts + plan.generations * plan.children);
  const auto given = [&pool](std::size_t) { return pool; };
  job.breed(pool, plan.starts, given, 0, random, budget.take(first_share));
  if (pool.empty()) pool = std::move(packed);
  if (pool.empty()) return std::nullopt;

  if (plan.tries_greedy && !budget.is_spent()) {
    const Population filled = job.settled({{.parts = greedy_partition(problem)}}, random, budget);
    if (!filled.empty() && filled[0].score < pool[0].score) pool.insert(pool.begin(), filled[0]);
  }
  job.evolve(pool, random, budget);
  return std::move(pool[0]);
}

}  // namespace seedjudge::hypergraph
