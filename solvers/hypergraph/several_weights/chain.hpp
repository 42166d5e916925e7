#pragma once

#include <compare>

#include "common/random.hpp"
#include "solvers/budget.hpp"
#include "solvers/hypergraph/several_weights/demands.hpp"

namespace seedjudge::hypergraph {

/// Lower is better.
struct Attempt {
  double excess = 0;  ///< It is 0 exactly if every limit is met.
  Weight cost = 0;
  Partition parts;

  auto operator<=>(const Attempt&) const = default;  // NOLINT(modernize-use-nullptr): it misreads the implied "< 0".
};

struct ChainPlan {
  double heat = 0;  ///< The first temperature, in typical moves.
  std::uint32_t sweeps = 0;
  /// The most sweeps that follow to bring the parts within their limits. No time limit cuts these short.
  std::uint32_t repairs = 0;
};

/// Anneals the cost plus a penalty for each missed limit. Only `demands` says what the nodes weigh and the parts may
/// hold. The result is no worse than `start`, which must have the fixed nodes in their parts.
Attempt run_chain(const Problem& problem, const Demands& demands, const Partition& start, const ChainPlan& plan,
                  Random& random, const Budget& budget);

}  // namespace seedjudge::hypergraph
