#pragma once

#include "solvers/hypergraph/phases.hpp"

namespace seedjudge::hypergraph {

/// Recursive multilevel bisection on the CPU. Each bisection keeps the best of a portfolio: either side grown
/// greedily from a random node, and random halves, all improved by FM.
class RecursiveBisection final : public InitialPartitioner {
 public:
  RecursiveBisection(ThreadPool& threads, std::uint32_t count) : threads_{threads}, count_{count} {}
  [[nodiscard]] Population partition(const Problem& problem, std::uint64_t seed, Budget budget) const override;

 private:
  ThreadPool& threads_;
  std::uint32_t count_;
};

}  // namespace seedjudge::hypergraph
