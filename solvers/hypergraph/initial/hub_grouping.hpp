#pragma once

#include "solvers/hypergraph/anneal/annealer.hpp"
#include "solvers/hypergraph/phases.hpp"

namespace seedjudge::hypergraph {

/// A start for hypergraphs with hubs. A few parts end up full of hubs, and no later refinement undoes a wrong
/// grouping of them. So the nodes of highest degree are annealed alone, in many short runs, into an eighth of the
/// parts; all other nodes are scattered over the rest.
class HubGrouping final : public InitialPartitioner {
 public:
  HubGrouping(const Context& context, const Round& round)
      : annealer_{context, {{round}}}, survivors_{round.survivors} {}
  [[nodiscard]] Population partition(const Problem& problem, std::uint64_t seed, Budget budget) const override;

 private:
  Annealer annealer_;
  std::uint32_t survivors_;
};

}  // namespace seedjudge::hypergraph
