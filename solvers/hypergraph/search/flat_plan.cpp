#include <cmath>

#include "solvers/hypergraph/anneal/annealer.hpp"
#include "solvers/hypergraph/anneal/heat_bath.hpp"
#include "solvers/hypergraph/refine/in_groups.hpp"
#include "solvers/hypergraph/search/plan.hpp"
#include "solvers/hypergraph/statistics.hpp"

namespace seedjudge::hypergraph {
namespace {

/// These are as in `Round`.
struct Periods {
  std::uint32_t hub = 16;
  std::uint32_t middle = 1;
  std::uint32_t leaf = 1;
};

/// The replicas and sweeps of each phase.
struct FlatWork {
  std::uint32_t groupings;  ///< Of the hubs alone.
  std::uint32_t trials;     ///< The best groupings, tried on the whole hypergraph.
  std::uint32_t trial_sweeps;
  std::uint32_t replicas;  ///< Of the long anneal.
  std::uint32_t sweeps;
  std::uint32_t steps = 3;
  float hot = 0.34F;
  Periods periods;
};

/// Large hypergraphs get fewer sweeps and replicas, as their counts no longer fit in the caches.
FlatWork cpu_work(Effort effort, std::size_t pins) {
  constexpr double cached_pins = 50'000;
  const double factor = std::sqrt(std::sqrt(std::min(1.0, cached_pins / static_cast<double>(pins + 1))));
  const auto scaled = [factor](double count) { return scaled_up(count, factor); };
  if (effort == Effort::fast) return {scaled(8), scaled(2), 20, 1, scaled(400)};
  if (effort == Effort::standard) return {scaled(16), scaled(4), 40, scaled(1.5), scaled(1400)};
  return {96, 16, 300, 8, scaled(8000)};
}

/// A sweep of a small hypergraph leaves most of the GPU idle, so further replicas cost little.
FlatWork gpu_work(Effort effort, std::size_t pins) {
  constexpr std::size_t pins_that_fill_the_gpu = 450'000;
  const auto free = static_cast<std::uint32_t>(std::clamp<std::size_t>(pins_that_fill_the_gpu / (pins + 1), 1, 8));
  const auto millions = static_cast<double>(pins) / 1e6;
  // Few groupings of the hubs are right, and a wrong one costs about 1%, so even the fast effort tries many.
  if (effort == Effort::fast)
    return {scaled_up(40, std::min(1.0, 0.6 / millions)), free, 40, 1, free > 2 ? 2600U : 1600U, 2, 0.3F, {32, 2, 2}};
  if (effort == Effort::standard) return {40 + 4 * free, 4 * free, 150, (free + 1) / 2, 17'000, 3, 0.31F, {64, 4, 4}};
  return {256, 16 * free, 1000, free, static_cast<std::uint32_t>(700'000 / (1 + millions)), 4, 0.34F, {64, 2, 2}};
}

/// One long cooling, then a quench. It stops now and then to drop the worse half of the replicas and copy the rest.
void add_long_anneal(std::vector<Round>& rounds, const FlatWork& work, float hot) {
  constexpr float warm = 0.07F;
  const std::uint32_t spans = work.replicas > 1 ? 8 : 1;
  const auto temperature = [&](std::uint32_t span) {
    return hot + (warm - hot) * static_cast<float>(span) / static_cast<float>(spans);
  };
  Round round{.replicas = work.replicas,
              .survivors = (work.replicas + 1) / 2,
              .sweeps = work.sweeps / spans,
              .stiffness = 2,
              .leaf_penalty = -3,
              .hub_period = work.periods.hub,
              .middle_period = work.periods.middle,
              .leaf_period = work.periods.leaf,
              .steps = work.steps};
  for (std::uint32_t span = 0; span < spans; ++span) {
    round.hot = temperature(span);
    round.cold = temperature(span + 1);
    rounds.push_back(round);
  }
  round.survivors = 1;
  round.sweeps = work.sweeps / 14;
  round.hot = warm;
  round.cold = 0.03F;
  round.steps = 2 * work.steps;
  round.leaf_period = 1;
  rounds.push_back(round);
}

}  // namespace

bool suits_flat_plan(const Problem& problem) {
  const auto& [graph, rules] = problem;
  // With fewer parts the hubs fit in one, and with more they crowd nothing out.
  // In a graph no edges overlap, whatever its structure.
  return rules.objective == Objective::km1 && rules.parts >= 16 && rules.parts <= 64 &&
         graph.pin_count() > std::size_t{3} * graph.edge_count() && hub_share(graph) > 0.25 &&
         overlap_share(graph) < 0.2 && hub_cohesion(graph) > 0.6;
}

Plan flat_plan(const Problem& problem, const Context& context, Effort effort) {
  const FlatWork work = (context.device == Device::gpu ? gpu_work : cpu_work)(effort, problem.graph.pin_count());
  std::vector<Round> afresh{{.replicas = work.trials,
                             .survivors = std::max(work.replicas, work.trials / 2),
                             .sweeps = 40,
                             .hot = 0.55F,
                             .cold = 0.15F,
                             .stiffness = 3,
                             .steps = 4},
                            {.replicas = std::max(work.replicas, work.trials / 2),
                             .survivors = work.replicas,
                             .sweeps = work.trial_sweeps,
                             .hot = 0.35F,
                             .cold = 0.08F,
                             .stiffness = 2,
                             .hub_period = 16,
                             .steps = 4}};
  add_long_anneal(afresh, work, work.hot);
  std::vector<Round> again;
  add_long_anneal(again, work, 0.25F);

  const auto on_one_level = [&](std::vector<Round> rounds) {
    constexpr std::size_t stepped_pins = 100'000;
    for (Round& round : rounds) {
      if (problem.rules.parts > anneal::max_width) round.replicas = round.survivors = 1;
      round.is_stepped = context.device == Device::cpu && problem.graph.pin_count() > stepped_pins;
      if (round.is_stepped) round.steps = 8;
    }
    Refiners refiners{std::make_shared<Annealer>(context, Schedule{std::move(rounds)})};
    if (problem.rules.parts > anneal::max_width)
      refiners[0] = std::make_shared<InGroups>(refiners[0], context, anneal::max_width, /*regroupings=*/3);
    return std::vector<CyclePlan>{
        {{.coarsest_nodes = problem.graph.node_count()}, [refiners](const Problem&, Depth) { return refiners; }}};
  };
  return {.first = on_one_level(afresh),
          .later = on_one_level(again),
          .hub_round = {.replicas = work.groupings,
                        .survivors = work.trials,
                        .sweeps = 120,
                        .hot = 1,
                        .cold = 0.3F,
                        .stiffness = 1,
                        .steps = 4}};
}

}  // namespace seedjudge::hypergraph
