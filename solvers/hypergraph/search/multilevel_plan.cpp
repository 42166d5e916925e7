#include <array>
#include <bit>
#include <cmath>

#include "solvers/hypergraph/anneal/annealer.hpp"
#include "solvers/hypergraph/anneal/heat_bath.hpp"
#include "solvers/hypergraph/refine/flows.hpp"
#include "solvers/hypergraph/refine/fm.hpp"
#include "solvers/hypergraph/refine/in_groups.hpp"
#include "solvers/hypergraph/search/plan.hpp"
#include "solvers/hypergraph/statistics.hpp"

namespace seedjudge::hypergraph {
namespace {

/// What one cycle spends on refinement.
struct CycleWork {
  std::uint32_t sweeps;  ///< On each level but the finest.
  std::uint32_t finest_sweeps;
  double fm = 0;        ///< The effort of `Fm`, on each level.
  Flows::Work flows{};  ///< On the finest level.
};

/// The work for a hypergraph of up to `full_breadth_pins`. Larger ones get fewer cycles and narrower flows.
struct MultilevelWork {
  std::uint32_t starts;
  std::uint32_t bisections;
  NodeId shallow_nodes;  ///< Where the shallowest hierarchy ends.
  CycleWork first;
  std::uint32_t generations = 0;
  std::uint32_t children = 1;
  double least_gain = 0;
  CycleWork later = first;
};

constexpr double full_breadth_pins = 400'000;
/// A new partition is of little use without some refinement, so a first cycle makes these on each level even if late.
constexpr std::uint32_t least_sweeps = 3;

// In the order of `Effort`. A GPU's host has threads to spare, so a lower effort there has shorter cycles, not fewer.
// clang-format off
constexpr std::array<MultilevelWork, 3> cpu_efforts{{
    { 2, 1, 3200, {20,  40, 0, {0.3, 2, 1}}},
    { 4, 1, 6400, {30,  60},                  3, 2, 0.015, { 30,  60,  4, {0.7, 3, 1}}},
    {16, 2, 6400, {80, 160, 5, {0.7, 3, 1}}, 10, 8, 0,     {120, 240, 10, {2,   4, 1}}}}};
constexpr std::array<MultilevelWork, 3> gpu_efforts{{
    { 4, 1, 1600, {25,  90}},
    { 4, 2, 3200, {40, 120},                  2, 2, 0.07,  { 50, 240,  0, {0.4, 2, 4}}},
    {16, 1, 6400, {80, 200},                  4, 4, 0,     {100, 300,  4, {1.2, 3, 4}}}}};
// clang-format on

/// Cools one level from `heat` to half of that.
Round level_round(std::uint32_t sweeps, float heat, bool is_stepped) {
  return {.sweeps = sweeps,
          .hot = heat,
          .cold = heat / 2,
          .stiffness = 5,
          .non_adjacent_penalty = 20,
          .leaf_penalty = 20,
          .hub_period = 8,
          .most_skipped = 16,
          .steps = is_stepped ? 8U : 4U,
          .is_stepped = is_stepped};
}

/// The refiners of each level of one kind of cycle.
struct LevelPlanner {
  Context context;
  std::size_t gpu_memory;
  CycleWork work;
  double finest_pins;
  float heat;  ///< The temperature at which each level starts.
  bool is_first;

  [[nodiscard]] Schedule schedule(const Problem& level, bool is_finest) const {
    // Levels far smaller than the finest cost little, so they get more sweeps.
    const auto pins = static_cast<double>(level.graph.pin_count());
    const double cheap_pins = context.device == Device::gpu ? 400'000 : 100'000;
    constexpr double most_spare = 16;
    const double spare = std::clamp(finest_pins / std::max(pins, cheap_pins), 1.0, most_spare);
    // Where there are many cycles or groups of parts, they keep the threads busy.
    const bool is_stepped =
        context.device == Device::cpu && pins > full_breadth_pins && level.rules.parts <= anneal::max_width;
    Round round =
        level_round(is_finest ? work.finest_sweeps : scaled_up(work.sweeps, std::sqrt(spare)), heat, is_stepped);
    Round quench = round;
    quench.sweeps = scaled_up(round.sweeps, is_finest ? 0.5 : 0.25);
    quench.hot = round.cold;
    quench.cold = 0.05F;
    quench.stiffness *= 2;
    round.least_sweeps = is_first ? least_sweeps : 0;
    return {{round, quench}, /*tames_large_edges=*/true};
  }

  Refiners operator()(const Problem& level, Depth depth) const {
    // Fresh bisections leave little to gain among nodes so heavy.
    if (is_first && depth.level == depth.coarsest && depth.level > 0) return {};
    const std::uint32_t regroupings = level.rules.parts > anneal::max_width ? 3 : 1;
    Schedule annealing = schedule(level, depth.level == 0);
    for (Round& round : annealing.rounds) round.sweeps = divide_up(round.sweeps, regroupings);
    Refiners refiners{std::make_shared<Annealer>(context, annealing, gpu_memory)};
    if (work.fm > 0) refiners.push_back(std::make_shared<Fm>(context.threads, work.fm));
    if (regroupings > 1)
      for (auto& refiner : refiners)
        refiner = std::make_shared<InGroups>(refiner, context, anneal::max_width, regroupings);
    if (depth.level == 0 && work.flows.reach > 0)
      refiners.push_back(std::make_shared<Flows>(context.threads, work.flows));
    return refiners;
  }
};

/// No one way suits all hypergraphs, so cycles differ in affinity, depth, cluster size and heat. Deep hierarchies
/// find the clusters that each fill a part. Shallow ones leave more to the bisections, which keep large edges whole.
std::vector<CyclePlan> varied_cycles(NodeId deep, NodeId shallow, const LevelPlanner& planner) {
  constexpr double shrink = 4;
  LevelPlanner cooler = planner;
  cooler.heat *= 0.65F;
  return {{{deep, 2, shrink, Affinity::wide}, planner},
          {{shallow, 1, shrink, Affinity::wide}, cooler},
          {{deep, 6, shrink, Affinity::near}, cooler},
          {{std::max(deep, shallow / 4), 2, shrink, Affinity::near}, planner}};
}

/// The cheapest cycle that still gives a fair result. It leaves little to the bisections, and anneals each level
/// once, for as long as the time allows.
CyclePlan quick_cycle(const Problem& problem, const Context& context) {
  const auto on_level = [context, memory = annealing_memory(context)](const Problem& level, Depth depth) -> Refiners {
    if (depth.level == depth.coarsest && depth.level > 0) return {};
    const bool is_gpu = context.device == Device::gpu;
    // With no other cycle to run, the threads share this one.
    constexpr std::size_t least_shared_pins = 40'000;
    const bool is_stepped = !is_gpu && context.threads.size() > 1 && level.graph.pin_count() > least_shared_pins;
    Round round = level_round(/*sweeps=*/20, /*heat=*/0.3F, is_stepped);
    // On the GPU these sweeps take about as long as setting them up, so there is little to save.
    round.least_sweeps = is_gpu ? round.sweeps : least_sweeps;
    round.cold = 0.05F;
    round.stiffness *= 2;
    const auto annealer = std::make_shared<Annealer>(context, Schedule{{round}, /*tames_large_edges=*/true}, memory);
    if (level.rules.parts > anneal::max_width)
      return {std::make_shared<InGroups>(annealer, context, anneal::max_width, /*regroupings=*/1)};
    annealer->prepare_for(level);
    return {annealer};
  };
  const NodeId coarsest = std::max(100U, 2 * problem.rules.parts);
  return {{coarsest, /*weight_spread=*/2, /*shrink=*/8, Affinity::wide}, on_level};
}

}  // namespace

Plan multilevel_plan(const Problem& problem, const Context& context, Effort effort) {
  const PartId parts = problem.rules.parts;
  MultilevelWork work =
      (context.device == Device::gpu ? gpu_efforts : cpu_efforts).at(static_cast<std::size_t>(effort));
  const auto pins =
      static_cast<double>(std::max<std::size_t>(problem.graph.pin_count(), 2 * problem.graph.node_count()));
  const double breadth = std::min(1.0, std::sqrt(full_breadth_pins / pins));
  work.first.flows.reach *= breadth;
  work.later.flows.reach *= breadth;
  // Powers of two share out evenly among the usual numbers of threads.
  const auto side_by_side = [breadth](std::uint32_t count) { return std::bit_floor(scaled_up(count, breadth)); };
  // Large edges are best kept whole by bisecting the hypergraph itself, by FM and by less heat. That is slow, so it is
  // only done where there are few pins.
  constexpr double few_pins = 100'000;
  const bool spares_edges = has_large_edges(problem.graph) && pins < few_pins;
  const float heat = spares_edges ? 0.3F : 0.4F;
  if (spares_edges && effort == Effort::standard) {
    const MultilevelWork& thorough = cpu_efforts.at(static_cast<std::size_t>(effort));
    work.generations = thorough.generations;
    work.least_gain = thorough.least_gain;
    work.later.fm = thorough.later.fm;
  }
  const std::size_t memory = annealing_memory(context);
  Plan plan{.first = varied_cycles(std::max(2 * parts, 1600 / parts), work.shallow_nodes * std::max(1U, parts / 64),
                                   {context, memory, work.first, pins, heat, /*is_first=*/true}),
            .later = varied_cycles(std::max(100U, 3 * parts), std::max(800U, 12 * parts),
                                   {context, memory, work.later, pins, 0.8F * heat, /*is_first=*/false}),
            .starts = side_by_side(work.starts),
            .generations = scaled_up(work.generations, breadth),
            .children = side_by_side(work.children),
            .least_gain = work.least_gain,
            .bisections = work.bisections};
  if (spares_edges)
    for (const std::size_t shallow : {1, 3}) plan.first[shallow].coarsening.coarsest_nodes = problem.graph.node_count();
  return plan;
}

void fit_cycles(Plan& plan, const Problem& problem, const Context& context, Seconds limit) {
  // Generous guesses at a cycle's time, of which the GPU runs one at a time.
  const auto size = static_cast<double>(problem.graph.pin_count() + problem.graph.node_count());
  const bool is_gpu = context.device == Device::gpu;
  const Seconds cycle{is_gpu ? 0.05 + 3e-7 * size : 0.005 + 3e-6 * size};
  const double affordable = std::floor(limit / cycle) * (is_gpu ? 1 : context.threads.size());
  // Time to spare goes half to more cycles and half to slower cooling.
  const double ratio = affordable / (plan.starts + plan.generations * plan.children);
  constexpr double most_growth = 16;
  const double factor = std::min({ratio, std::sqrt(ratio), most_growth});
  if (affordable < 1) {
    plan.first = {quick_cycle(problem, context)};
    plan.bisected_degree = 80;
  }
  plan.least_gain = 0;
  plan.starts = std::max(1U, static_cast<std::uint32_t>(plan.starts * factor));
  plan.bisections = ratio < 1 ? 1 : plan.bisections;
  plan.generations = static_cast<std::uint32_t>(std::max(plan.generations * factor, factor / 2));
}

}  // namespace seedjudge::hypergraph
