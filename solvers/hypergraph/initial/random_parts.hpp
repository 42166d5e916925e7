#pragma once

#include "solvers/hypergraph/phases.hpp"

namespace seedjudge::hypergraph {

/// Deals the free nodes out evenly at random, for a refiner that starts hot enough to forget any partition.
class RandomParts final : public InitialPartitioner {
 public:
  [[nodiscard]] Population partition(const Problem& problem, std::uint64_t seed, Budget /*budget*/) const override {
    Partition parts(problem.graph.node_count());
    for (NodeId node = 0; node < parts.size(); ++node) parts[node] = node % problem.rules.parts;
    Random{seed}.shuffle(std::span{parts});
    for (NodeId node = 0; node < parts.size(); ++node)
      if (!problem.is_free(node)) parts[node] = problem.fixed_part(node);
    return {{.parts = std::move(parts)}};
  }
};

}  // namespace seedjudge::hypergraph
