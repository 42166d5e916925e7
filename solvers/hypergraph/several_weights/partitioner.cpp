#include "solvers/hypergraph/several_weights/partitioner.hpp"

#include <array>

#include "common/error.hpp"
#include "common/system/clock.hpp"
#include "common/text.hpp"
#include "solvers/hypergraph/several_weights/cycles.hpp"
#include "solvers/hypergraph/several_weights/exchanges.hpp"

namespace seedjudge::hypergraph {
namespace {

struct Workload {
  std::uint32_t starts;
  std::uint32_t generations;
  std::uint32_t sweeps;
  std::uint32_t bisections;
};

/// In the order of `Effort`.
constexpr std::array<Workload, 3> workloads{{{1, 0, 20, 1}, {4, 2, 40, 3}, {8, 6, 120, 4}}};

Workload workload_for(Effort effort, const Problem& problem) {
  Workload work = workloads[static_cast<std::size_t>(effort)];
  // A small hypergraph can afford more starts and slower cooling.
  constexpr std::size_t few_pins = 400'000;
  const bool is_small = problem.graph.pin_count() < few_pins;
  // With few parts a cycle is cheap, and its result depends most on luck.
  constexpr PartId few = 4;
  if (problem.rules.parts <= few) work.starts *= is_small ? 3 : 2;
  if (is_small) work.sweeps *= 2;
  return work;
}

Partition valid_parts(Attempt attempt, const Demands& demands) {
  const std::vector<double> loads = demands.loads(attempt.parts, demands.parts());
  for (std::size_t at = 0; at < loads.size(); ++at) {
    const auto [least, most] = demands.limits[at];
    if (least <= loads[at] && loads[at] <= most) continue;
    const std::size_t kind = at % demands.kinds + 1;
    const std::string fault = kind == demands.kinds ? "no node"
                                                    : concat("weight ", static_cast<Weight>(loads[at]), " of kind ",
                                                             kind, ", against a limit of ",
                                                             static_cast<Weight>(std::clamp(loads[at], least, most)));
    throw SolverError{ErrorCode::no_solution_found,
                      concat("no packing was found that keeps all parts within their limits: at best, part ",
                             at / demands.kinds, " has ", fault, "; there may be none, so try a looser balance")};
  }
  return std::move(attempt.parts);
}

Attempt repaired(const Problem& problem, const Demands& demands, const Partition& start, Random& random) {
  return run_chain(problem, demands, start, {.repairs = final_repairs}, random, Budget{});
}

/// The attempt itself if it is valid, or if no packing is found.
Attempt packed(const Problem& problem, const Demands& demands, Attempt attempt, Random& random) {
  if (attempt.excess == 0) return attempt;
  const auto parts = pack_by_exchanges(problem, demands, attempt.parts, random);
  return parts ? repaired(problem, demands, *parts, random) : attempt;
}

}  // namespace

Partition partition_by_all_weights(const Problem& problem, const std::optional<Partition>& start, Effort effort,
                                   std::uint64_t seed, ThreadPool& threads, Budget budget, const Saver& save) {
  const Demands demands = Demands::of(problem);
  const Hypergraph graph{problem.graph.pins, problem.graph.incident, demands.blended_weights(),
                         problem.graph.edge_weights};
  const Rules rules = unlimited(graph, problem.rules.parts, problem.rules.objective, problem.rules.fixed);
  const Problem blended{graph, rules};
  const Workload work = workload_for(effort, problem);
  const Cycles cycles{work.sweeps, work.bisections, threads};
  Random random{seed};

  // Runs cycles side by side, and keeps the best of the old and the new.
  std::vector<Attempt> pool;
  std::optional<Attempt> saved;
  const auto breed = [&](std::size_t count, const Budget& whole, const auto& parents_of) {
    std::vector<Attempt> children(count);
    const std::uint64_t key = random.next();
    whole.share({threads}, count, [&](std::size_t i, const Budget& share) {
      if (!share.is_spent())
        children[i] = cycles.run(blended, demands, parents_of(i), key + i, Random{mix64(key + i)}, share);
    });
    std::erase_if(children, [](const Attempt& child) { return child.parts.empty(); });
    std::ranges::move(children, std::back_inserter(pool));
    std::ranges::sort(pool);
    pool.erase(std::unique(pool.begin(), pool.end()), pool.end());
    pool.resize(std::min<std::size_t>(pool.size(), work.starts));
    if (save && !pool.empty() && pool[0].excess == 0 && (!saved || pool[0].cost < saved->cost))
      save(saved.emplace(pool[0]).parts);
  };

  if (start) pool.push_back(repaired(blended, demands, *start, random));
  const std::vector<Attempt> given = pool;
  if (budget.is_timed() && !start) {
    // One quick cycle may use all of the time. The others then leave room for the steps that cannot be cut short.
    const Stopwatch stopwatch;
    const Cycles quick{workloads[0].sweeps, workloads[0].bisections, threads};
    pool.push_back(quick.run(blended, demands, {}, 0, Random{random.next()}, budget.unreported()));
    budget = budget.keeping_back(stopwatch.elapsed() / 3);
  }
  breed(work.starts, budget.take(2.0 / (2 + work.generations)), [&](std::size_t) { return std::span{given}; });
  pool[0] = packed(blended, demands, std::move(pool[0]), random);
  // A time limit is filled with further generations.
  for (std::uint32_t done = 0; budget.is_timed() ? !budget.is_spent() : done < work.generations; ++done) {
    if (pool[0].excess == 0 && pool[0].cost == 0) break;
    const auto couple = [&](std::size_t i) {
      return std::array{pool[i % pool.size()], pool[pool.size() - 1 - (i + done) % pool.size()]};
    };
    breed(divide_up(work.starts, 2U), budget.take(done < work.generations ? 1.0 / (work.generations - done) : 1),
          couple);
  }
  return valid_parts(std::move(pool[0]), demands);
}

Partition rebalance_all_weights(const Problem& problem, const Partition& start, std::uint64_t seed) {
  const Demands demands = Demands::of(problem);
  Random random{seed};
  return valid_parts(packed(problem, demands, repaired(problem, demands, start, random), random), demands);
}

}  // namespace seedjudge::hypergraph
