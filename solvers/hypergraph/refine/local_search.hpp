#pragma once

#include "solvers/hypergraph/partition_state.hpp"
#include "solvers/hypergraph/phases.hpp"

namespace seedjudge::hypergraph {

/// A refiner that works on exact costs, within the limits, and never makes a candidate worse.
class LocalSearch : public Refiner {
 public:
  explicit LocalSearch(ThreadPool& threads) : threads_{threads} {}

  [[nodiscard]] Population refine(const Problem& problem, Population population, std::uint64_t seed,
                                  Budget budget) const final {
    threads_.run(population.size(), [&](std::size_t i) {
      PartitionState state{problem, std::move(population[i].parts), threads_};
      improve(state, Random{mix64(seed + i)}, budget);
      population[i].take_from(state);
    });
    return population;
  }

 protected:
  virtual void improve(PartitionState& state, Random random, const Budget& budget) const = 0;
  [[nodiscard]] ThreadPool& threads() const { return threads_; }

 private:
  ThreadPool& threads_;
};

}  // namespace seedjudge::hypergraph
