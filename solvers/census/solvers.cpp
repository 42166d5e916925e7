#include <atomic>
#include <cmath>

#include "challenges/census/challenge.hpp"
#include "challenges/census/search/sweep.hpp"
#include "common/report/facts.hpp"
#include "solvers/census/gpu_sweep.hpp"
#include "solvers/census/listing_limit.hpp"
#include "solvers/census/reference.hpp"
#include "solvers/census/tasks.hpp"
#include "solvers/deadline.hpp"
#include "solvers/estimates.hpp"

namespace seedjudge::census {
namespace {

Solution solve_kind(const Sweep& sweep, const SolveRequest& request) {
  SweepResult result{sweep, std::vector<ChunkRecord>(sweep.chunk_count())};
  ListingLimit limit;
  Tasks{result.chunks.size(), "sweeping", request.context}.run([&](std::size_t chunk) {
    ChunkRecord& record = result.chunks[chunk] = count_chunk(sweep, chunk, request.context.progress);
    limit.add(record.witnesses.size());
    colour_witnesses(sweep.family, record, request.context.progress);
  });
  return result;
}

/// Estimates the number of colourable classes from random graphs, to refuse at once a search that would exceed
/// `max_listed` only after minutes. A class has at most n! labelled graphs.
void require_few_classes(int vertices, int edges, Progress& progress) {
  constexpr int trials = 256;
  const int pairs = pairs_of(vertices);
  const double classes_if_all =
      std::tgamma(pairs + 1) / std::tgamma(edges + 1) / std::tgamma(pairs - edges + 1) / std::tgamma(vertices + 1);
  if (classes_if_all <= max_listed) return;
  Random random{0};
  int colourable = 0;
  for (int trial = 0; trial < trials; ++trial)
    colourable += is_colourable(random_graph(vertices, edges, random), vertices, progress) ? 1 : 0;
  if (classes_if_all * colourable / trials > 2 * max_listed) ListingLimit::refuse();
}

/// The graphs from which to explore the search's units.
std::vector<Graph> roots_of(const ClassSearch& search, const Goal& goal, const SolveRequest& request) {
  const auto& units = request.cache.get([&] { return roots_by_unit(goal, request.context); });
  std::vector<Graph> roots;
  for (std::uint32_t unit = search.first_unit; unit < search.end_unit; ++unit)
    roots.insert(roots.end(), units[unit].begin(), units[unit].end());
  // Subtrees differ greatly in size, so the threads need many.
  constexpr std::size_t enough_roots = 4096;
  while (!roots.empty() && roots.size() < enough_roots && roots.front().vertices + 1 < goal.vertices)
    roots = children_of(roots, goal, request.context);
  return roots;
}

Solution solve_kind(const ClassSearch& search, const SolveRequest& request) {
  Progress& progress = request.context.progress;
  if (search.edges) require_few_classes(search.vertices, *search.edges, progress);
  const Goal goal = search.goal(progress);
  const std::vector<Graph> roots = roots_of(search, goal, request);

  // Finding a denser graph raises the goal for all threads. Only the densest are kept, so timing cannot affect the
  // result.
  std::atomic<int> most_found = goal.least_edges;
  Tasks tasks{roots.size(), "searching", request.context};
  const auto current_goal = [&] {
    tasks.report();
    return Goal{goal.vertices, most_found, goal.most_edges};
  };
  std::vector<std::vector<ColouredGraph>> found(roots.size());
  ListingLimit limit;
  tasks.run([&](std::size_t root) {
    const auto keep_if_colourable = [&](const Graph& graph) {
      Decision decision = decide(graph, goal.vertices, progress);
      if (!decision.colouring) return true;
      limit.add(1);
      found[root].push_back({graph, std::move(*decision.colouring)});
      for (int most = most_found; most < graph.edge_count();)
        most_found.compare_exchange_weak(most, graph.edge_count());
      return true;
    };
    explore(roots[root], current_goal, keep_if_colourable, progress);
  });

  ClassList list{goal.vertices, most_found};
  for (std::vector<ColouredGraph>& graphs : found)
    for (ColouredGraph& member : graphs)
      if (member.graph.edge_count() == list.edges) list.graphs.push_back(std::move(member));
  std::ranges::sort(list.graphs, std::less{}, &ColouredGraph::graph);
  return list;
}

Solution solve_kind(const GraphList& graphs, const SolveRequest& request) {
  Answers answers(graphs.size());
  Tasks{graphs.size(), "deciding", request.context}.run([&](std::size_t index) {
    answers[index] = {graphs[index], decide(graphs[index], graphs[index].vertices, request.context.progress)};
  });
  return answers;
}

Solved<Solution> solve_on_cpu(const Instance& instance, const SolveRequest& request) {
  return {std::visit([&](const auto& kind) { return solve_kind(kind, request); }, instance)};
}

const SolverRegistration<Census> reference_solver{
    {.name = "reference", .summary = "Backtracking on each graph, straight from the definition"},
    giving_up_in_time([](const Instance& instance, const SolveRequest& request) {
      return Solved<Solution>{solve_plainly(instance, request.context)};
    })};

const SolverRegistration<Census> cpu_solver{
    {.name = "cpu", .summary = "Cliques, greedy colourings and an exact search, on all threads", .preference = 1},
    giving_up_in_time(solve_on_cpu)};

#if SEEDJUDGE_HAS_CUDA
GpuPlan plan_in(const Settings& settings) {
  constexpr std::int64_t most_queued = 1 << 26;
  constexpr std::int64_t most_budget = 1 << 16;
  GpuPlan plan;
  plan.queue = settings.integer("queue", 1, most_queued);
  const auto budget = static_cast<unsigned>(settings.integer("budget", 0, most_budget));
  std::erase_if(plan.budgets, [budget](unsigned step) { return step >= budget; });
  plan.budgets.push_back(budget);
  return plan;
}

Solved<Solution> solve_on_gpu(const Instance& instance, const SolveRequest& request) {
  const auto* sweep = std::get_if<Sweep>(&instance);
  if (sweep == nullptr || sweep->family.edges() > bits_in<std::uint64_t>) {
    Solved<Solution> solved = solve_on_cpu(instance, request);
    solved.notes.push_back({"ran_on", "cpu"});
    return solved;
  }
  GpuSweep swept = sweep_on_gpu(*sweep, plan_in(request.settings), request.context);
  return {.solution = SweepResult{*sweep, std::move(swept.chunks)},
          .notes = {count_fact("finished_on_host", swept.finished_on_host), count_fact("reruns", swept.reruns)}};
}

const SolverRegistration<Census> gpu_solver{
    {.name = "gpu",
     .summary = "The same steps with a GPU thread for each graph of a sweep; classes and lists stay on the CPU",
     .device = Device::gpu,
     .preference = 1,
     .settings = {{"queue", std::to_string(GpuPlan{}.queue), "how many graphs can wait for a closer look"},
                  {"budget", std::to_string(GpuPlan{}.budgets.back()),
                   "colour classes that the GPU tries for a graph before the CPU finishes it"}}},
    giving_up_in_time(solve_on_gpu)};
#endif

/// Only a sweep uses the GPU.
Estimate estimate_solving(const Instance& instance) {
  constexpr Seconds per_graph{0.5e-6};
  const auto* sweep = std::get_if<Sweep>(&instance);
  return sweep != nullptr ? Estimate{static_cast<double>(sweep->ranks.count) * per_graph} : Estimate{};
}

const EstimatesRegistration<Census> estimates{
    {.generating = [](const Settings& /*track*/) { return Estimate{}; }, .solving = estimate_solving}};

}  // namespace
}  // namespace seedjudge::census
