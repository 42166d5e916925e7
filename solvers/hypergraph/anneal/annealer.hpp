#pragma once

#include <vector>

#include "solvers/hypergraph/anneal/round.hpp"
#include "solvers/hypergraph/phases.hpp"

namespace seedjudge::hypergraph {

struct Schedule {
  std::vector<Round> rounds;
  /// Cools the nodes of large edges, and draws them to most of their neighbours. See `anneal::Layout`.
  bool tames_large_edges = false;
};

/// The bytes that each of the context's threads may use for annealing on the GPU.
std::size_t annealing_memory(const Context& context);

/// Simulated annealing of many replicas, on the context's device. It takes at most 64 parts; `InGroups` lifts that.
class Annealer final : public Refiner {
 public:
  /// On the GPU, replicas take turns so that their counts fit in `gpu_memory` bytes. That does not change the result.
  Annealer(const Context& context, Schedule schedule, std::size_t gpu_memory)
      : context_{context}, schedule_{std::move(schedule)}, gpu_memory_{gpu_memory} {}
  Annealer(const Context& context, Schedule schedule)
      : Annealer{context, std::move(schedule), annealing_memory(context)} {}

  /// Runs the rounds in order. An empty population stands for random partitions.
  [[nodiscard]] Population refine(const Problem& problem, Population population, std::uint64_t seed,
                                  Budget budget) const override;
  [[nodiscard]] Seconds duration(const Problem& problem) const override;

 private:
  Context context_;
  Schedule schedule_;
  std::size_t gpu_memory_;
};

}  // namespace seedjudge::hypergraph
