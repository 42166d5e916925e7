#pragma once

#include "solvers/hypergraph/phases.hpp"

namespace seedjudge::hypergraph {

/// Simulated annealing for hypergraphs of a few hundred nodes. It runs 16 replicas at once, one in each lane of a SIMD
/// vector. It keeps no pin counts, so the work for an edge grows with the square of its size.
class LaneAnnealer final : public Refiner {
 public:
  /// It makes as many sweeps as `work` pays for. `hot` is the first temperature, in units of a typical move's cost.
  LaneAnnealer(double work, float hot) : work_{work}, hot_{hot} {}

  /// Whether 16 bits can tell the edges' weights apart, and can tell when the nodes overfill a part.
  static bool resolves_weights(const Problem& problem);
  /// The work of one sweep. A unit is about a nanosecond.
  static double sweep_work(const Problem& problem);

  /// All replicas start from the first candidate. The result is the best partition that any of them has held. The
  /// work takes milliseconds at most, so a time limit does not cut it short.
  [[nodiscard]] Population refine(const Problem& problem, Population population, std::uint64_t seed,
                                  Budget budget) const override;
  [[nodiscard]] Seconds duration(const Problem& /*problem*/) const override { return Seconds{1e-9 * work_}; }

 private:
  double work_;
  float hot_;
};

}  // namespace seedjudge::hypergraph
