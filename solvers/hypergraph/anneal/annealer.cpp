#include "solvers/hypergraph/anneal/annealer.hpp"

#include <stdexcept>

#include "solvers/hypergraph/anneal/engine.hpp"
#include "solvers/hypergraph/statistics.hpp"

#if SEEDJUDGE_HAS_CUDA
#include "common/gpu/cuda.hpp"
#endif

namespace seedjudge::hypergraph {
namespace {

using anneal::Layout;
using anneal::Replica;

float price_scale(const Layout& layout) { return static_cast<float>(layout.cost_scale / layout.weight_scale); }

Replica to_replica(const Layout& layout, const Candidate& candidate) {
  Replica replica{.parts = std::vector<std::uint8_t>(candidate.parts.size())};
  for (NodeId node = 0; node < candidate.parts.size(); ++node)
    replica.parts[layout.positions[node]] = std::min<PartId>(candidate.parts[node], anneal::any_part);
  for (PartId part = 0; part < candidate.prices.size(); ++part)
    replica.multipliers[part] = candidate.prices[part] * price_scale(layout);
  return replica;
}

Candidate to_candidate(const Layout& layout, const Replica& replica) {
  Candidate candidate{.parts = Partition(replica.parts.size()), .score = replica.score / layout.cost_scale};
  for (NodeId node = 0; node < replica.parts.size(); ++node)
    candidate.parts[node] = replica.parts[layout.positions[node]];
  for (PartId part = 0; part < layout.problem.rules.parts; ++part)
    candidate.prices.push_back(replica.multipliers[part] / price_scale(layout));
  return candidate;
}

/// The more nodes can cross into a part, the more gently its price rises with each.
float slope_for(const Layout& layout, const Round& round, const Mobility& mobility, Device device) {
  const auto& [graph, rules] = layout.problem;
  const double members = static_cast<double>(graph.node_count()) / rules.parts;
  constexpr double fewest_crossing = 16;
  const double crossing = std::max(mobility.on_boundary * members, std::min(members, fewest_crossing));
  double rise = round.stiffness * layout.cost_unit / crossing;
  if ((device == Device::gpu || round.is_stepped) && mobility.loose > 0) {
    // The loose nodes of a step all see the same prices. Were those steeper, they would stampede back and forth.
    constexpr double most_feedback = 2;
    const double temperature = (round.hot + round.cold) / 2;
    rise = std::min(rise, most_feedback * temperature * round.steps / (mobility.loose * members));
  }
  return static_cast<float>(rise / (layout.mean_weight * layout.mean_weight));
}

auto engine_for(const Layout& layout, const Context& context, [[maybe_unused]] std::size_t gpu_memory) {
#if SEEDJUDGE_HAS_CUDA
  if (context.device == Device::gpu) return anneal::make_gpu_engine(layout, gpu_memory);
#endif
  return anneal::make_cpu_engine(layout, context.threads);
}

}  // namespace

std::size_t annealing_memory([[maybe_unused]] const Context& context) {
#if SEEDJUDGE_HAS_CUDA
  // Every thread may be annealing, and the hypergraphs need room too.
  if (context.device == Device::gpu) return gpu::free_memory() / 2 / context.threads.size();
#endif
  return 0;
}

Seconds Annealer::duration(const Problem& problem) const {
  const auto pins = static_cast<double>(problem.graph.pin_count());
  Seconds sum{pins * 2e-8};
  for (const Round& round : schedule_.rounds) {
    const double visits = pins * round.replicas;
    const double per_visit = problem.rules.parts > anneal::small_width ? 8e-9 : 3e-9;
    sum +=
        Seconds{round.sweeps * (context_.device == Device::gpu ? 3e-5 + visits * per_visit / 100 : visits * per_visit)};
  }
  return sum;
}

void Annealer::prepare_for(const Problem& problem) {
  prepared_ = std::make_shared<Layout>(problem, schedule_.tames_large_edges, context_.threads);
}

Population Annealer::refine(const Problem& problem, Population population, std::uint64_t seed, Budget budget) const {
  if (problem.rules.parts > anneal::max_width) throw std::logic_error{"an Annealer takes at most 64 parts"};
  const auto arranged =
      prepared_ ? prepared_ : std::make_shared<Layout>(problem, schedule_.tames_large_edges, context_.threads);
  const Layout& layout = *arranged;
  const auto engine = engine_for(layout, context_, gpu_memory_);

  const Mobility mobility =
      population.empty() ? Mobility{} : mobility_of(problem.graph, population[0].parts, context_.threads);
  if (population.empty()) {
    population.push_back({.parts = problem.rules.fixed});
    population[0].parts.resize(problem.graph.node_count(), free_node);
  }
  std::vector<Replica> replicas(population.size());
  context_.threads.run(replicas.size(), [&](std::size_t i) { replicas[i] = to_replica(layout, population[i]); });

  double all_work = 0;
  for (const Round& round : schedule_.rounds) all_work += round.work();
  double work_left = all_work;
  Random random{seed};
  for (Round round : schedule_.rounds) {
    // The first round is never left out, as it may be what draws the random partitions.
    if (work_left < all_work && budget.is_spent()) break;
    round.hot *= static_cast<float>(layout.cost_unit);
    round.cold *= static_cast<float>(layout.cost_unit);
    replicas = engine->run({.parents = replicas,
                            .round = round,
                            .slope = slope_for(layout, round, mobility, context_.device),
                            .seed = random.next(),
                            .budget = budget.take(std::min(1.0, round.work() / work_left))});
    work_left -= round.work();
  }

  population.resize(replicas.size());
  context_.threads.run(replicas.size(), [&](std::size_t i) { population[i] = to_candidate(layout, replicas[i]); });
  return population;
}

}  // namespace seedjudge::hypergraph
