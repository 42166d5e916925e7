#pragma once

#include "solvers/hypergraph/phases.hpp"

namespace seedjudge::hypergraph {

/// Merges whole edges that have no pin in common, the smallest first. Where large edges cross like the rows and
/// columns of a table, no pair of nodes stands out, and only this keeps any edge whole.
class EdgeCoarsener final : public Coarsener {
 public:
  explicit EdgeCoarsener(ThreadPool& threads) : threads_{threads} {}
  [[nodiscard]] Contraction coarsen(const Hypergraph& graph, const ClusterLimits& limits,
                                    std::uint64_t seed) const override;

 private:
  ThreadPool& threads_;
};

}  // namespace seedjudge::hypergraph
