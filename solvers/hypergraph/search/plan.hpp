#pragma once

#include <cmath>
#include <functional>
#include <optional>
#include <vector>

#include "solvers/hypergraph/anneal/round.hpp"
#include "solvers/hypergraph/coarsen/hierarchy.hpp"
#include "solvers/hypergraph/phases.hpp"

namespace seedjudge::hypergraph {

/// Where a level lies in its hierarchy.
struct Depth {
  std::size_t level;  ///< 0 is the finest.
  std::size_t coarsest;
};

/// One trip down a hierarchy and back up.
struct CyclePlan {
  Coarsening coarsening;
  /// Several threads may call it at once.
  std::function<Refiners(const Problem& level, Depth depth)> on_level;
};

/// Several first cycles, then generations in which the best results are recombined with the others.
struct Plan {
  /// Cycles take these in turn.
  std::vector<CyclePlan> first;
  std::vector<CyclePlan> later;
  std::uint32_t starts = 1;
  std::uint32_t generations = 0;
  std::uint32_t children = 1;  ///< Per generation.
  /// A generation that lowers the best cost by less than this share is the last.
  double least_gain = 0;

  /// Initial partitions per start, for `RecursiveBisection`. A small plan with none starts from `RandomParts`.
  std::uint32_t bisections = 1;
  std::uint32_t bisected_degree = UINT32_MAX;  ///< The `most_degree` of `RecursiveBisection`.
  Round hub_round;                             ///< For `HubGrouping`.
};

enum class Effort { fast, standard, best };

/// A plan's count times a factor, rounded up so that some of it is left.
inline std::uint32_t scaled_up(double count, double factor) {
  return static_cast<std::uint32_t>(std::ceil(count * factor));
}

/// Whether the hypergraph is small and sparse enough for the small plan.
bool suits_small_plan(const Problem& problem);
/// Whether the hypergraph's own statistics call for the flat plan rather than the multilevel one.
bool suits_flat_plan(const Problem& problem);

// A plan follows from the problem and the kind of device, never from the machine, so it repeats anywhere.

/// For local structure, as in circuits and meshes: a deep hierarchy, refined briefly on each level.
Plan multilevel_plan(const Problem& problem, const Context& context, Effort effort);
/// Changes a multilevel plan's number of cycles to suit a time limit. If the time is too short for one cycle, a
/// quicker one takes its place.
void fit_cycles(Plan& plan, const Problem& problem, const Context& context, Seconds limit);
/// For a few hundred nodes: a few short multilevel cycles on the CPU, each on one thread.
Plan small_plan(const Problem& problem, Effort effort, std::optional<Seconds> limit);
/// For hubs and little local structure, where coarsening would tie nodes to the wrong neighbours: the
/// hubs are grouped first, and then comes one long anneal.
Plan flat_plan(const Problem& problem, const Context& context, Effort effort);

}  // namespace seedjudge::hypergraph
