#pragma once

#include "solvers/hypergraph/refine/local_search.hpp"

namespace seedjudge::hypergraph {

/// Replaces the border between two parts by a balanced minimum cut through the region around it (Gottesbüren, Hamann
/// and Wagner, 2019). It moves any number of nodes at once, so it can take a large edge out of a part, which no single
/// move starts to do.
class Flows final : public LocalSearch {
 public:
  struct Work {
    double reach = 0;          ///< The pins in all the regions of a round, as a multiple of the hypergraph's.
    std::uint32_t rounds = 1;  ///< At most: a round that gains little is the last.
    /// How many borders of one part are cut side by side. More keep more threads busy, but may clash.
    std::uint32_t overlap = 1;
  };

  Flows(ThreadPool& threads, const Work& work) : LocalSearch{threads}, work_{work} {}
  [[nodiscard]] Seconds duration(const Problem& problem) const override {
    return Seconds{(3e-8 + 2e-7 * work_.reach) * static_cast<double>(problem.graph.pin_count())};
  }

 private:
  void improve(PartitionState& state, Random random, const Budget& budget) const override;

  Work work_;
};

}  // namespace seedjudge::hypergraph
