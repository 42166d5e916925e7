#pragma once

#include <cmath>
#include <functional>
#include <vector>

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
  /// Cycles take these in turn.
  std::vector<Coarsening> coarsenings;
  std::function<std::vector<Round>(const Problem& level, Depth depth)> rounds;
};

/// Several first cycles, then generations in which the best results are recombined with the others.
struct Plan {
  CyclePlan first;
  CyclePlan later;
  std::uint32_t starts = 1;
  std::uint32_t generations = 0;
  std::uint32_t children = 1;        ///< Per generation.
  std::uint32_t descent_sweeps = 0;  ///< For `settle`.
  bool tries_greedy = false;         ///< The greedy partition competes with the first cycles.

  std::uint32_t bisections = 1;               ///< Initial partitions per start, for `RecursiveBisection`.
  std::size_t small_groups_above = SIZE_MAX;  ///< For `InGroups`.
  std::vector<Round> hub_rounds;              ///< For `HubGrouping`.
};

enum class Effort { fast, standard, best };

/// A plan's count times a factor, rounded up so that some of it is left.
inline std::uint32_t scaled_up(double count, double factor) {
  return static_cast<std::uint32_t>(std::ceil(count * factor));
}

/// Whether the hypergraph's own statistics call for the flat plan rather than the multilevel one.
bool suits_flat_plan(const Problem& problem);

// A plan follows from the problem and the kind of device, never from the machine, so it repeats anywhere.

/// For local structure, as in circuits and meshes: a deep hierarchy, refined briefly on each level.
Plan multilevel_plan(const Problem& problem, Device device, Effort effort);
/// Changes a multilevel plan's number of cycles to suit a time limit, so that none is starved and none drags on.
void fit_cycles(Plan& plan, const Problem& problem, const Context& context, Seconds limit);
/// For hubs and little local structure, where coarsening would tie nodes to the wrong neighbours: the
/// hubs are grouped first, and then comes one long anneal.
Plan flat_plan(const Problem& problem, Device device, Effort effort);

}  // namespace seedjudge::hypergraph
