#pragma once

#include <vector>

#include "solvers/hypergraph/phases.hpp"
#include "solvers/hypergraph/subgraphs.hpp"

namespace seedjudge::hypergraph {

/// Some parts of a candidate, with their nodes, as a problem of its own.
class PartGroup {
 public:
  /// The groups must not overlap, and may leave parts out.
  static std::vector<PartGroup> cut_out(const Problem& whole, const Candidate& candidate,
                                        std::vector<std::vector<PartId>> groups);

  [[nodiscard]] Problem problem() const { return {subgraph_.graph, rules_}; }
  /// The candidate's share of this group.
  [[nodiscard]] const Candidate& start() const { return start_; }
  /// Writes a partition of this group into a candidate of the whole, whose prices must be known.
  void put_back(const Candidate& refined, Candidate& whole) const;

 private:
  Subgraph subgraph_;
  std::vector<PartId> parts_;
  Rules rules_;
  Candidate start_;
};

}  // namespace seedjudge::hypergraph
