#pragma once

#include <limits>

#include "solvers/hypergraph/phases.hpp"

namespace seedjudge::hypergraph {

/// Simulated annealing of many replicas, on the context's device. It takes at most 64 parts; `InGroups` lifts that.
class Annealer final : public Refiner {
 public:
  /// On the GPU, replicas take turns so that their counts fit in `gpu_memory` bytes and in the memory that is free.
  /// That does not change the result.
  explicit Annealer(const Context& context, std::size_t gpu_memory = std::numeric_limits<std::size_t>::max());

  [[nodiscard]] Population refine(const Problem& problem, Population population, std::span<const Round> rounds,
                                  std::uint64_t seed, Budget budget) const override;

 private:
  Context context_;
  std::size_t gpu_memory_;
};

}  // namespace seedjudge::hypergraph
