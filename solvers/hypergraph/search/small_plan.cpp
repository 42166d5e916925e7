#include "solvers/hypergraph/anneal/lane_annealer.hpp"
#include "solvers/hypergraph/refine/fm.hpp"
#include "solvers/hypergraph/search/plan.hpp"

namespace seedjudge::hypergraph {
namespace {

struct SmallWork {
  std::uint32_t starts;
  std::uint32_t generations;
  std::uint32_t children;
  std::uint32_t bisections;
  double per_cycle;  ///< In the units of `LaneAnnealer::sweep_work`.

  /// A generous guess, for one thread.
  [[nodiscard]] Seconds duration() const { return Seconds{2e-9 * per_cycle * (starts + generations * children)}; }
};

/// Under a time limit, the effort is the highest that fits.
SmallWork small_work(const Problem& problem, Effort effort, std::optional<Seconds> limit) {
  const double sweep = LaneAnnealer::sweep_work(problem);
  const SmallWork quick{2, 1, 1, 0, std::clamp<double>(400'000, 45 * sweep, 150 * sweep)};
  const SmallWork thorough{4, 2, 2, 1, 120 * sweep};
  const SmallWork best{16, 8, 8, 1, 400 * sweep};
  if (limit) return best.duration() < *limit ? best : thorough.duration() < *limit ? thorough : quick;
  // Up to this size, the default effort should take no more than a few milliseconds.
  constexpr NodeId few_nodes = 200;
  if (effort == Effort::best) return best;
  return effort == Effort::standard && problem.graph.node_count() > few_nodes ? thorough : quick;
}

/// The finest level gets most of a cycle's work. `first_heat` is the temperature of the coarsest.
auto small_refiners(double work, float first_heat) {
  return [=](const Problem& /*level*/, Depth depth) {
    constexpr double finest_share = 0.6;
    constexpr float heat = 0.35F;
    const auto coarser = static_cast<double>(depth.coarsest);
    const double share = coarser == 0 ? 1 : depth.level == 0 ? finest_share : (1 - finest_share) / coarser;
    Refiners refiners{std::make_shared<LaneAnnealer>(share * work, depth.level == depth.coarsest ? first_heat : heat)};
    if (depth.level == 0) refiners.push_back(std::make_shared<Fm>(calling_thread(), /*effort=*/5));
    return refiners;
  };
}

}  // namespace

bool suits_small_plan(const Problem& problem) {
  constexpr NodeId most_nodes = 600;
  constexpr double most_sweep_work = 100'000;
  return problem.graph.node_count() <= most_nodes && LaneAnnealer::sweep_work(problem) <= most_sweep_work &&
         LaneAnnealer::resolves_weights(problem);
}

Plan small_plan(const Problem& problem, Effort effort, std::optional<Seconds> limit) {
  const SmallWork work = small_work(problem, effort, limit);
  const auto cycle = [&](NodeId nodes, NodeId per_part, Affinity affinity, float first_heat) {
    const NodeId coarsest = std::max(nodes, per_part * problem.rules.parts);
    return CyclePlan{{coarsest, /*weight_spread=*/2, /*shrink=*/4, affinity},
                     small_refiners(work.per_cycle, first_heat)};
  };
  // From a random start, one cycle anneals the hypergraph itself.
  const NodeId shallow =
      work.bisections == 0 ? problem.graph.node_count() : std::max(70U, problem.graph.node_count() / 4);
  constexpr float hot = 0.8F;
  constexpr float warm = 0.35F;
  std::vector first{cycle(shallow, 3, Affinity::wide, hot), cycle(30, 3, Affinity::near, hot)};
  // A limit may leave time for one cycle only, and the deep one is the better alone.
  if (limit) std::swap(first[0], first[1]);
  return {.first = std::move(first),
          .later = {cycle(30, 3, Affinity::wide, warm), cycle(15, 2, Affinity::near, warm)},
          .starts = work.starts,
          .generations = work.generations,
          .children = work.children,
          .bisections = work.bisections};
}

}  // namespace seedjudge::hypergraph
