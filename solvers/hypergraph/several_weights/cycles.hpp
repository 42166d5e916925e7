#pragma once

#include <span>

#include "common/system/threads.hpp"
#include "solvers/hypergraph/several_weights/chain.hpp"

namespace seedjudge::hypergraph {

/// Multilevel partitioning. A problem's own node weights only steer the coarsening, and its limits are not used.
struct Cycles {
  std::uint32_t sweeps;      ///< On the finest level.
  std::uint32_t bisections;  ///< How often each bisection of the coarsest level is tried.
  ThreadPool& threads;

  /// Partitions afresh, or else improves the first parent with the regions in which the parents differ. Different
  /// `variety` makes for different coarsening.
  [[nodiscard]] Attempt run(const Problem& problem, const Demands& demands, std::span<const Attempt> parents,
                            std::size_t variety, Random random, Budget budget) const;
};

/// Rules that put no limit on the hypergraph's own weights.
Rules unlimited(const Hypergraph& graph, PartId parts, Objective objective, std::vector<PartId> fixed);

/// The most sweeps that are spent on bringing the finest level within its limits.
inline constexpr std::uint32_t final_repairs = 60;

}  // namespace seedjudge::hypergraph
