#pragma once

#include "solvers/hypergraph/phases.hpp"

namespace seedjudge::hypergraph {

/// Recursive multilevel bisection on the CPU. Each bisection keeps the best of a portfolio: either side grown
/// greedily from a random node, and random halves, all improved by FM.
class RecursiveBisection final : public InitialPartitioner {
 public:
  /// It makes `count` partitions. If the average degree is above `most_degree`, the lighter edges are left out.
  RecursiveBisection(ThreadPool& threads, std::uint32_t count, std::uint32_t most_degree = UINT32_MAX)
      : threads_{threads}, count_{count}, most_degree_{most_degree} {}
  [[nodiscard]] Population partition(const Problem& problem, std::uint64_t seed, Budget budget) const override;

 private:
  ThreadPool& threads_;
  std::uint32_t count_;
  std::uint32_t most_degree_;
};

}  // namespace seedjudge::hypergraph
