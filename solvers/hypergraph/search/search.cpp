#include "solvers/hypergraph/search/search.hpp"

#include <mutex>

#include "solvers/hypergraph/balance/candidates.hpp"
#include "solvers/hypergraph/balance/packing.hpp"
#include "solvers/hypergraph/greedy.hpp"

namespace seedjudge::hypergraph {
namespace {

/// About what it takes to set up any work on a level, or to rebalance it.
Seconds overhead_of(const Problem& level) { return Seconds{5e-8 * static_cast<double>(level.graph.pin_count())}; }

/// Whether the candidate's exact score still holds under the rules of this level, which may be stricter.
bool stays_exact(const Problem& level, const Candidate& candidate) {
  if (!candidate.is_exact || candidate.excess > 0) return false;
  std::vector<Weight> loads(level.rules.parts);
  for (NodeId node = 0; node < candidate.parts.size(); ++node)
    loads[candidate.parts[node]] += level.graph.node_weights[node];
  for (PartId part = 0; part < loads.size(); ++part)
    if (level.excess(part, loads[part]) > 0) return false;
  return true;
}

Seconds duration_of(const Refiners& refiners, const Problem& level) {
  Seconds sum{0};
  for (const auto& refiner : refiners) sum += refiner->duration(level);
  return sum;
}

/// Passes on the results of cycles that end on several threads, if they are the best so far.
class BestSoFar {
 public:
  explicit BestSoFar(const Saver& save) : save_{save} {}

  void offer(const Population& valid) {
    if (!save_ || valid.empty()) return;
    const std::lock_guard lock{mutex_};
    if (valid[0].score >= score_) return;
    score_ = valid[0].score;
    save_(valid[0].parts);
  }

 private:
  const Saver& save_;
  std::mutex mutex_;
  double score_ = INFINITY;
};

struct Search {
  Problem problem;
  const Phases& phases;
  const Plan& plan;
  const Context& context;
  BestSoFar& best_so_far;

  /// Rebalances the candidates, and drops those that stay invalid.
  [[nodiscard]] Population made_valid(Population population, Random& random, const Budget& budget) const {
    population =
        rebalance_candidates(problem, std::move(population), Remedy::repacking, random.next(), context.threads, budget);
    std::erase_if(population, [](const Candidate& candidate) { return candidate.excess > 0; });
    return population;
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
    constexpr double initial_share = 0.1;
    return phases.initial.partition(coarsest, random.next(), budget.take(initial_share));
  }

  /// Runs a level's refiners, and returns the best candidate that it has held, whatever they do.
  [[nodiscard]] Candidate refined(const Problem& level, const Refiners& refiners, Population population, Remedy remedy,
                                  Random& random, Budget budget) const {
    Seconds left = duration_of(refiners, level);
    for (const auto& refiner : refiners) {
      const Seconds duration = refiner->duration(level);
      const Budget share = budget.take(duration < left ? duration / left : 1);
      left -= duration;
      // The first refiner may have a least amount of work that no limit cuts.
      if (share.is_spent() && refiner != refiners[0]) continue;
      Candidate held = population[0];
      population = refiner->refine(level, std::move(population), random.next(), share);
      population = rebalance_candidates(level, std::move(population), remedy, random.next(), context.threads, Budget{});
      if (held.is_exact && held.rank() < population[0].rank()) population.insert(population.begin(), std::move(held));
    }
    return std::move(population[0]);
  }

  /// Refines on every level from the coarsest to the finest, sharing out the budget by their work. A level with too
  /// little time to count its cost leaves that time to the finer ones. But a new partition is of little use without
  /// refinement, so there the level's first refiner runs all the same, and only the counting is left out.
  [[nodiscard]] Candidate uncoarsened(const Hierarchy& hierarchy, const std::vector<Refiners>& refiners,
                                      Population population, bool is_new, Random& random, Budget budget) const {
    const std::size_t coarsest = hierarchy.coarsest();
    std::vector<Seconds> time_up_to{Seconds{1e-9}};
    for (std::size_t level = 0; level <= coarsest; ++level)
      time_up_to.push_back(time_up_to.back() + duration_of(refiners[level], hierarchy.at(level)));
    for (std::size_t level = coarsest;; --level) {
      const Problem here = hierarchy.at(level);
      const Budget share = budget.take(level == 0 ? 1 : 1 - time_up_to[level] / time_up_to[level + 1]);
      if (!share.keeping_back(2 * overhead_of(here)).is_spent()) {
        const Remedy remedy = level == 0 ? Remedy::repacking : Remedy::moves;
        if (level < coarsest)
          population =
              rebalance_candidates(here, std::move(population), remedy, random.next(), context.threads, Budget{});
        population = {refined(here, refiners[level], std::move(population), remedy, random, share)};
      } else if (is_new && !refiners[level].empty()) {
        population = refiners[level][0]->refine(here, std::move(population), random.next(), share);
      }
      // Only the best goes on, also from a level that had no time.
      population.resize(1);
      Candidate& best = population[0];
      if (level == 0) return std::move(best);
      best.parts = hierarchy.to_finer(level, best.parts);
      best.is_exact = stays_exact(hierarchy.at(level - 1), best);
    }
  }

  /// Coarsens, then refines on every level on the way back. With no parent, the coarsest level is partitioned afresh.
  /// One parent makes a V-cycle. Several are recombined: only nodes that are together in all are merged, so the first
  /// can take over whole regions from the others in single moves.
  [[nodiscard]] Population cycle(Population parents, std::size_t number, Random random, const Budget& whole) const {
    // Once a first cycle has begun, stopping its coarsening would save little time and lose most of the quality.
    if (parents.empty() && whole.is_spent()) return made_valid({{.parts = greedy_partition(problem)}}, random, whole);
    // Time is kept back for the final rebalance, but only a share of a short limit.
    constexpr double final_share = 0.15;
    Budget budget =
        whole.keeping_back(std::min(overhead_of(problem), final_share * whole.remaining().value_or(Seconds{0})));
    const std::vector<CyclePlan>& kinds = parents.empty() ? plan.first : plan.later;
    const CyclePlan& steps = kinds[number % kinds.size()];
    const bool is_new = parents.empty();
    const Hierarchy hierarchy{problem, phases.coarsener, steps.coarsening,
                              parents, random.next(),    is_new ? Budget{std::nullopt, context.progress} : budget};
    // Under a time limit, a plan may do some of its refiners' work ahead, beside the initial partitioning.
    Population population;
    std::vector<Refiners> refiners(hierarchy.coarsest() + 1);
    (budget.is_timed() ? context.threads : calling_thread()).run(1 + refiners.size(), [&](std::size_t task) {
      if (task == 0)
        population = first_candidates(hierarchy, std::move(parents), random, budget);
      else
        refiners[task - 1] = steps.on_level(hierarchy.at(task - 1), {task - 1, hierarchy.coarsest()});
    });
    return made_valid({uncoarsened(hierarchy, refiners, std::move(population), is_new, random, budget)}, random, whole);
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
      best_so_far.offer(children[i]);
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

  /// Recombines the pool for the plan's generations, or until that no longer pays.
  void evolve(Population& pool, Random& random, Budget budget) const {
    constexpr std::size_t mates = 3;
    for (std::uint32_t generation = 0; generation < plan.generations && pool[0].score > 0; ++generation) {
      const double before = pool[0].score;
      // Each of the best meets other mates in every generation.
      const auto couple = [&](std::size_t i) {
        if (pool.size() == 1) return pool;
        Population parents{pool[i]};
        for (std::size_t mate = 0; mate < std::min(mates, pool.size() - 1); ++mate)
          parents.push_back(pool[(i + 1 + (generation + mate) % (pool.size() - 1)) % pool.size()]);
        return parents;
      };
      breed(pool, std::min<std::size_t>(plan.children, pool.size()), couple, generation, random,
            budget.take(1.0 / (plan.generations - generation)));
      if (pool[0].score > (1 - plan.least_gain) * before) return;
    }
  }
};

}  // namespace

std::optional<Candidate> search(const Problem& problem, const Phases& phases, const Plan& plan,
                                const std::optional<Partition>& start, std::uint64_t seed, const Context& context,
                                Budget budget, const Saver& save) {
  BestSoFar best_so_far{save};
  const Search job{problem, phases, plan, context, best_so_far};
  Random random{seed};
  Population pool;
  if (start) pool = job.made_valid({{.parts = *start}}, random, budget);
  best_so_far.offer(pool);

  // A search for a packing is slow to fail, so it fails here, once. If it succeeds, it is there to fall back on.
  Population packed;
  if (pool.empty() && std::ranges::max(problem.graph.node_weights) > problem.slack()) {
    packed = job.made_valid({{.parts = pack_heaviest_first(problem, Fit::loosest)}}, random, Budget{Seconds{0}});
    if (packed.empty()) return std::nullopt;
  }

  const double first_share = static_cast<double>(plan.starts) / (plan.starts + plan.generations * plan.children);
  const auto given = [&pool](std::size_t) { return pool; };
  job.breed(pool, plan.starts, given, 0, random, budget.take(first_share));
  if (pool.empty()) pool = std::move(packed);
  if (pool.empty()) return std::nullopt;

  job.evolve(pool, random, budget);
  return std::move(pool[0]);
}

}  // namespace seedjudge::hypergraph
