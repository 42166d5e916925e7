#pragma once

#include <memory>
#include <vector>

#include "solvers/hypergraph/anneal/round.hpp"
#include "solvers/hypergraph/phases.hpp"

namespace seedjudge::hypergraph {

namespace anneal {
struct Layout;
}

struct Schedule {
  std::vector<Round> rounds;
  /// Lowers the temperature for the pins of large edges, and draws them to the parts that hold most of those edges.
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

  /// Arranges the problem now, which `refine` would otherwise do first. After that it may refine no other problem.
  void prepare_for(const Problem& problem);

  /// Runs the rounds in order. An empty population stands for random partitions.
  [[nodiscard]] Population refine(const Problem& problem, Population population, std::uint64_t seed,
                                  Budget budget) const override;
  [[nodiscard]] Seconds duration(const Problem& problem) const override;

 private:
  Context context_;
  Schedule schedule_;
  std::size_t gpu_memory_;
  std::shared_ptr<const anneal::Layout> prepared_;
};

}  // namespace seedjudge::hypergraph
