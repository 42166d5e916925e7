#pragma once

#include "solvers/hypergraph/refine/local_search.hpp"

namespace seedjudge::hypergraph {

/// Fiduccia and Mattheyses's search in k parts, from one node at a time (Sanders and Schulz, 2011). A search follows
/// the best moves among the neighbours of those it has made, uphill too, and then goes back to its best moment.
/// It keeps a number for each part and each node that it meets, so beyond some dozens of parts it belongs `InGroups`.
class Fm final : public LocalSearch {
 public:
  /// It does about `effort` steps for each pin at most.
  Fm(ThreadPool& threads, double effort) : LocalSearch{threads}, effort_{effort} {}
  [[nodiscard]] Seconds duration(const Problem& problem) const override {
    return Seconds{(3e-8 + 4e-9 * effort_) * static_cast<double>(problem.graph.pin_count())};
  }

 private:
  void improve(PartitionState& state, Random random, const Budget& budget) const override;

  double effort_;
};

}  // namespace seedjudge::hypergraph
