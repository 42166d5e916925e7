#include <cmath>

#include "solvers/hypergraph/search/plan.hpp"

namespace seedjudge::hypergraph {
namespace {

/// The work for a hypergraph of up to `full_breadth_pins`. Larger ones get fewer starts, generations and replicas.
struct MultilevelWork {
  std::uint32_t starts;
  std::uint32_t bisections;
  std::uint32_t replicas;
  std::uint32_t sweeps;  ///< Per level.
  std::uint32_t generations;
  std::uint32_t children;
};

constexpr double full_breadth_pins = 200'000;

/// Few parts have short borders, and what counts is where they run, which takes many starts. Many parts gain more
/// from long anneals.
MultilevelWork work_for(Device device, Effort effort, PartId parts) {
  constexpr PartId few_parts = 16;
  // clang-format off
  constexpr MultilevelWork table[2][2][3] = {
      // fast                  default                best
      {{{2, 1, 1, 20, 0, 1}, {4, 2, 2,  40, 2, 2}, {16, 4,  4, 100, 8, 8}},    // CPU, few parts
       {{1, 1, 1, 30, 0, 1}, {2, 1, 1, 120, 1, 2}, { 8, 1,  1, 500, 4, 4}}},   // CPU, many parts
      {{{1, 8, 8, 30, 0, 1}, {2, 8, 8,  50, 1, 1}, {16, 8, 16, 200, 6, 4}},    // GPU, few parts
       {{1, 1, 2, 50, 0, 1}, {1, 1, 4, 200, 0, 1}, { 4, 4,  4, 600, 2, 2}}}};  // GPU, many parts
  // clang-format on
  return table[device == Device::gpu ? 1 : 0][parts > few_parts ? 1 : 0][static_cast<int>(effort)];
}

struct Temperatures {
  float hot;
  float cold;
};

/// Levels far smaller than the finest cost little, so they get more replicas and more sweeps.
auto level_rounds(const MultilevelWork& work, double finest_pins, Temperatures temperatures) {
  return [=](const Problem& level, Depth depth) {
    const auto pins = static_cast<double>(level.graph.pin_count());
    constexpr double most_spare = 16;
    const double spare = std::min(most_spare, finest_pins / std::max(pins, full_breadth_pins / 2));
    Round round{.replicas = scaled_up(work.replicas, std::min(1.0, full_breadth_pins / pins)),
                .sweeps = scaled_up(work.sweeps, std::sqrt(std::max(1.0, spare))),
                .hot = temperatures.hot,
                .cold = temperatures.cold,
                .stiffness = 5,
                .stranger_handicap = 20,
                .leaf_handicap = 20,
                .hub_period = 8,
                .longest_nap = 16,
                .steps = 4};
    round.survivors = std::min(round.replicas, work.bisections);
    if (depth.level > 0) return std::vector{round};

    round.sweeps *= 2;
    Round quench = round;
    // Scores are only estimates where single nodes decide the balance, so there the exact costs are compared.
    constexpr NodeId few_nodes_per_part = 16;
    quench.survivors = level.graph.node_count() < few_nodes_per_part * level.rules.parts ? round.replicas : 1;
    quench.sweeps /= 2;
    quench.hot = round.cold;
    quench.cold = 0.05F;
    quench.stiffness = 10;
    quench.steps = 8;
    return std::vector{round, quench};
  };
}

/// No one way of coarsening suits all hypergraphs, so cycles differ in affinity, depth and cluster size.
std::vector<Coarsening> coarsenings(NodeId coarsest_nodes) {
  constexpr double shrink = 4;
  return {{coarsest_nodes, 2, shrink, Affinity::wide},
          {4 * coarsest_nodes, 2, shrink, Affinity::near},
          {coarsest_nodes, 6, shrink, Affinity::near},
          {8 * coarsest_nodes, 1, shrink, Affinity::wide}};
}

}  // namespace

Plan multilevel_plan(const Problem& problem, Device device, Effort effort) {
  const PartId parts = problem.rules.parts;
  const MultilevelWork work = work_for(device, effort, parts);
  const auto pins =
      static_cast<double>(std::max<std::size_t>(problem.graph.pin_count(), 2 * problem.graph.node_count()));
  const double breadth = std::min(1.0, std::sqrt(full_breadth_pins / pins));
  // Small hypergraphs are cheap, and their few large nodes make the balance hard to hit, so they get more tries.
  constexpr double small_pins = 40'000;
  const double smallness = std::clamp(small_pins / pins, 1.0, effort == Effort::best || parts < 4 ? 2.0 : 4.0);

  // Where edges are large, few single moves change the cost, and the order of the nodes may be the only guide.
  constexpr std::size_t large_edge = 40;
  const bool has_large_edges = problem.graph.pin_count() > large_edge * problem.graph.edge_count();

  const NodeId coarsest_nodes = std::max(800U, 15 * parts);
  return {.first = {coarsenings(coarsest_nodes), level_rounds(work, pins, {0.45F, 0.22F})},
          .later = {coarsenings(std::max(100U, 3 * parts)), level_rounds(work, pins, {0.32F, 0.18F})},
          .starts = scaled_up(work.starts, breadth * smallness),
          .generations = static_cast<std::uint32_t>(work.generations * breadth),
          .children = scaled_up(work.children, breadth),
          .descent_sweeps = pins < small_pins ? 4U : 0U,
          .tries_greedy = has_large_edges,
          .bisections = work.bisections,
          .small_groups_above = device == Device::cpu ? static_cast<std::size_t>(full_breadth_pins) : SIZE_MAX};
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
  plan.starts = std::max(1U, static_cast<std::uint32_t>(plan.starts * factor));
  plan.generations = static_cast<std::uint32_t>(std::max(plan.generations * factor, factor / 2));
}

}  // namespace seedjudge::hypergraph
