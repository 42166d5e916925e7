#include <memory>

#include "challenges/hypergraph/challenge.hpp"
#include "challenges/hypergraph/files/partition_file.hpp"
#include "common/error.hpp"
#include "common/text.hpp"
#include "solvers/hypergraph/balance/candidates.hpp"
#include "solvers/hypergraph/balance/packing_search.hpp"
#include "solvers/hypergraph/balance/rebalance.hpp"
#include "solvers/hypergraph/coarsen/coarseners.hpp"
#include "solvers/hypergraph/greedy.hpp"
#include "solvers/hypergraph/initial/hub_grouping.hpp"
#include "solvers/hypergraph/initial/random_parts.hpp"
#include "solvers/hypergraph/initial/recursive_bisection.hpp"
#include "solvers/hypergraph/search/exhaustive.hpp"
#include "solvers/hypergraph/search/reduction.hpp"
#include "solvers/hypergraph/search/search.hpp"
#include "solvers/hypergraph/several_weights/partitioner.hpp"
#include "solvers/solver.hpp"

namespace seedjudge::hypergraph {
namespace {

const std::vector<std::string> efforts{"fast", "default", "best"};

/// A rough partition in which the costliest large edge that fits a part lies in that part, if there is such an edge.
/// Single moves would not find it, as they gain nothing until the edge's last pin has moved.
std::optional<Partition> with_giant_net_uncut(const Problem& problem) {
  constexpr std::size_t least_pins = 16;
  const auto& [graph, rules] = problem;
  PartId roomiest = 0;
  for (PartId part = 1; part < rules.parts; ++part)
    if (rules.limits(part).most > rules.limits(roomiest).most) roomiest = part;
  std::optional<EdgeId> giant;
  for (EdgeId edge = 0; edge < graph.edge_count(); ++edge) {
    if (graph.pins[edge].size() < least_pins) continue;
    Weight load = 0;
    for (const NodeId node : graph.pins[edge]) load += graph.node_weights[node];
    if (problem.room(roomiest, load) >= 0 && (!giant || graph.edge_weights[edge] > graph.edge_weights[*giant]))
      giant = edge;
  }
  if (!giant) return std::nullopt;
  Partition parts = greedy_partition(problem);
  for (const NodeId node : graph.pins[*giant])
    if (problem.is_free(node)) parts[node] = roomiest;
  return parts;
}
const std::vector<std::string> strategies{"auto", "flat", "multilevel"};

/// Calls solve(start). If that finds no packing, an exhaustive search may prove that there is none, or find one to
/// start from.
template <class Solve>
Solved<Partition> with_packing_search(const Problem& problem, const std::optional<Partition>& start,
                                      const Solve& solve) {
  try {
    return solve(start);
  } catch (const SolverError& error) {
    const auto packing = error.code == ErrorCode::no_solution_found ? search_for_packing(problem) : std::nullopt;
    if (!packing) throw;
    return solve(packing);
  }
}

Solved<Partition> solve_greedy(const Instance& instance, const SolveRequest& request) {
  const Problem problem{instance.graph, instance.rules};
  return with_packing_search(problem, greedy_partition(problem), [&](const auto& start) -> Solved<Partition> {
    if (instance.graph.weight_kinds() > 1) return {rebalance_all_weights(problem, start.value(), request.seed.word(0))};
    PartitionState state{problem, start.value()};
    Random random{request.seed.word(0)};
    if (!rebalance(state, random, request.context.threads)) fail_to_pack(instance.rules);
    return {state.partition()};
  });
}

/// The partition that the `initial` setting names, with fixed nodes put in their parts. It may be out of balance.
std::optional<Partition> read_start(const Problem& problem, const Settings& settings) {
  if (!settings.has("initial")) return std::nullopt;
  const std::string& file = settings.text("initial");
  Partition start = read_partition(file, problem.graph.node_count());
  for (NodeId node = 0; node < start.size(); ++node) {
    if (start[node] >= problem.rules.parts)
      throw InputError{ErrorCode::out_of_range, concat(file, ": node ", node + 1, " is in part ", start[node],
                                                       "; parts are 0 to ", problem.rules.parts - 1)};
    if (!problem.is_free(node)) start[node] = problem.fixed_part(node);
  }
  return start;
}

/// A search's strategy and effort, and what it may use.
struct Job {
  bool is_flat;
  Effort effort;
  std::uint64_t seed;
  Context context;
  Saver save;

  /// The threads share out whole cycles, since no phase lasts long enough to be worth sharing.
  [[nodiscard]] std::optional<Candidate> run_small(const Problem& problem, const std::optional<Partition>& start,
                                                   const Budget& budget) const {
    const Plan plan = small_plan(problem, effort, budget.remaining());
    const auto search_from = [&](const std::optional<Partition>& first, const Budget& share) {
      const auto with = [&](const InitialPartitioner& initial) {
        return search(problem, {CpuCoarsener{calling_thread()}, initial}, plan, first, seed,
                      {context.threads, Device::cpu, context.progress}, share, save);
      };
      return plan.bisections == 0 ? with(RandomParts{}) : with(RecursiveBisection{calling_thread(), plan.bisections});
    };
    const std::optional<Partition> gathered = start ? std::nullopt : with_giant_net_uncut(problem);
    if (!gathered) return search_from(start, budget);
    Budget rest = budget;
    const std::optional<Candidate> usual = search_from(std::nullopt, rest.take(0.5));
    const std::optional<Candidate> uncut = search_from(gathered, rest);
    return uncut && (!usual || uncut->rank() < usual->rank()) ? uncut : usual;
  }

  [[nodiscard]] std::optional<Candidate> run(const Problem& problem, const std::optional<Partition>& start,
                                             const Budget& budget) const {
    if (!is_flat && suits_small_plan(problem)) return run_small(problem, start, budget);
    // Below this size, a sweep takes less time than waking a thread or starting a kernel.
    constexpr std::size_t least_size = 2000;
    const bool is_small = problem.graph.pin_count() + problem.graph.node_count() < least_size;
    const Context used = is_small ? Context{calling_thread(), Device::cpu, context.progress} : context;
    const auto coarsener = make_coarsener(used);
    if (is_flat) {
      const Plan plan = flat_plan(problem, used, effort);
      return search(problem, {*coarsener, HubGrouping{used, plan.hub_round}}, plan, start, seed, used, budget, save);
    }
    Plan plan = multilevel_plan(problem, used, effort);
    if (const auto limit = budget.remaining()) fit_cycles(plan, problem, used, *limit);
    return search(problem, {*coarsener, RecursiveBisection{used.threads, plan.bisections, plan.bisected_degree}}, plan,
                  start, seed, used, budget, save);
  }

  /// Searches the reduced problem instead, if there is one and that leads to a valid partition.
  [[nodiscard]] std::optional<Candidate> run_reduced(const Problem& problem, const std::optional<Partition>& start,
                                                     const Budget& budget) const {
    const Stopwatch stopwatch;
    const auto reduction = is_flat ? std::nullopt : Reduction::of(problem, start, context.threads);
    if (!reduction) return run(problem, start, budget);
    Job reduced = *this;
    if (save)
      reduced.save = [&](const Partition& parts) {
        const Population whole = rebalance_candidates(problem, {{.parts = reduction->expanded(parts)}}, Remedy::moves,
                                                      seed, calling_thread(), Budget{});
        if (whole[0].excess == 0) save(whole[0].parts);
      };
    // Going back takes less time than reducing did.
    const auto found =
        reduced.run(reduction->problem(), start ? std::optional{reduction->reduced(*start)} : std::nullopt,
                    budget.keeping_back(stopwatch.elapsed() / 3));
    if (!found) return run(problem, start, budget);
    Population results{{.parts = reduction->expanded(found->parts)}};
    if (start) results.push_back({.parts = *start});
    results = rebalance_candidates(problem, std::move(results), Remedy::repacking, seed, context.threads, budget);
    return results[0].excess == 0 ? results[0] : run(problem, start, budget);
  }
};

Solved<Partition> solve_from(const Problem& problem, const std::optional<Partition>& start, const SolveRequest& request,
                             Device device, const Budget& budget) {
  const Settings& settings = request.settings;
  if (problem.rules.parts == 1) return {Partition(problem.graph.node_count())};
  Saver save;
  if (request.on_save) save = [&request](const Partition& parts) { request.save(parts); };
  if (problem.graph.weight_kinds() > 1)
    return {partition_by_all_weights(problem, start, static_cast<Effort>(settings.choice("effort", efforts)),
                                     request.seed.word(0), request.context.threads, budget, save),
            budget.is_timed(),
            {{"strategy", std::string{"multilevel"}}}};

  const std::string& asked = strategies[settings.choice("strategy", strategies)];
  if (asked == "auto" && is_tiny(problem)) {
    auto optimum = try_every_partition(problem);
    if (!optimum) fail_to_pack(problem.rules);
    return {std::move(optimum->parts), /*time_limited=*/false, {{"strategy", std::string{"exhaustive"}}}};
  }
  const Job job{.is_flat = asked == "auto" ? suits_flat_plan(problem) : asked == "flat",
                .effort = static_cast<Effort>(settings.choice("effort", efforts)),
                .seed = request.seed.word(0),
                .context = {request.context.threads, device, request.context.progress},
                .save = save};
  auto best = job.run_reduced(problem, start, budget);
  if (!best) fail_to_pack(problem.rules);
  return {std::move(best->parts), budget.is_timed(), {{"strategy", std::string{job.is_flat ? "flat" : "multilevel"}}}};
}

Solved<Partition> solve_by_annealing(const Instance& instance, const SolveRequest& request, Device device) {
  const Problem problem{instance.graph, instance.rules};
  constexpr double usable_time = 0.98;
  const Budget budget = Budget{request.time_limit, request.context.progress}.take(usable_time);
  return with_packing_search(problem, read_start(problem, request.settings),
                             [&](const auto& start) { return solve_from(problem, start, request, device, budget); });
}

SolverRegistration<Partitioning> register_annealer(Device device, std::string summary) {
  std::vector<SettingSpec> settings{
      {.key = "effort", .fallback = "default", .help = "a fixed amount of work", .choices = efforts},
      {.key = "strategy",
       .fallback = "auto",
       .help = "auto goes by the hypergraph's statistics",
       .choices = strategies},
      {.key = "initial",
       .help = "a partition file to improve; if it is valid, the result is no worse",
       .names_file = true}};
  return {{concat("anneal-", name_of(device)), std::move(summary), device, /*preference=*/1, std::move(settings)},
          [device](const Instance& instance, const SolveRequest& request) {
            return solve_by_annealing(instance, request, device);
          }};
}

const SolverRegistration<Partitioning> greedy{
    {.name = "greedy", .summary = "The baseline: TIG's kind of recursive bisection, in degree order"}, solve_greedy};
const auto on_cpu = register_annealer(Device::cpu, "Flat or multilevel search by annealing, FM and flows");
const auto on_gpu = register_annealer(Device::gpu, "The same search, with coarsening and annealing on the GPU");

}  // namespace
}  // namespace seedjudge::hypergraph
