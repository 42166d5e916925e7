#include "solvers/hypergraph/search/exhaustive.hpp"

namespace seedjudge::hypergraph {
namespace {

/// Places the nodes in turn, and turns back as soon as a part is too heavy or the best cost so far is reached.
class BranchAndBound {
 public:
  explicit BranchAndBound(const Problem& problem)
      : problem_{problem},
        parts_(problem.graph.node_count()),
        loads_(problem.rules.parts),
        members_(problem.rules.parts),
        pins_in_(std::size_t{problem.graph.edge_count()} * problem.rules.parts),
        touched_(problem.graph.edge_count()) {
    Weight cost = 0;
    for (NodeId node = 0; node < parts_.size(); ++node) {
      if (problem.is_free(node))
        free_.push_back(node);
      else
        cost += place(node, problem.fixed_part(node));
    }
    // Nodes of high degree cut edges soonest.
    std::ranges::stable_sort(free_, std::greater{}, [&](NodeId node) { return problem.graph.incident[node].size(); });
    branch(0, cost);
  }

  std::optional<Candidate> best;

 private:
  /// Returns what that adds to the cost.
  Weight place(NodeId node, PartId part) {
    parts_[node] = part;
    loads_[part] += problem_.graph.node_weights[node];
    ++members_[part];
    Weight added = 0;
    for (const EdgeId edge : problem_.graph.incident[node]) {
      if (pins_in_[std::size_t{edge} * loads_.size() + part]++ > 0) continue;
      const PartId before = touched_[edge]++;
      if (before == 1 || (before > 1 && problem_.rules.objective == Objective::km1))
        added += problem_.graph.edge_weights[edge];
    }
    return added;
  }

  void lift(NodeId node) {
    const PartId part = parts_[node];
    loads_[part] -= problem_.graph.node_weights[node];
    --members_[part];
    for (const EdgeId edge : problem_.graph.incident[node])
      touched_[edge] -= --pins_in_[std::size_t{edge} * loads_.size() + part] == 0 ? 1 : 0;
  }

  void branch(std::size_t placed, Weight cost) {
    if (best && static_cast<double>(cost) >= best->score) return;
    if (placed == free_.size()) {
      for (PartId part = 0; part < loads_.size(); ++part)
        if (members_[part] == 0 || problem_.excess(part, loads_[part]) > 0) return;
      best = {.parts = parts_, .score = static_cast<double>(cost), .is_exact = true};
      return;
    }
    const NodeId node = free_[placed];
    for (PartId part = 0; part < loads_.size(); ++part) {
      if (problem_.graph.node_weights[node] > problem_.room(part, loads_[part])) continue;
      // Empty parts with the same limits are interchangeable.
      if (part > 0 && members_[part] + members_[part - 1] == 0 &&
          problem_.rules.limits(part) == problem_.rules.limits(part - 1))
        continue;
      branch(placed + 1, cost + place(node, part));
      lift(node);
    }
  }

  Problem problem_;
  std::vector<NodeId> free_;
  Partition parts_;
  std::vector<Weight> loads_;
  std::vector<NodeId> members_;
  std::vector<std::uint32_t> pins_in_;  ///< Per edge and part.
  std::vector<PartId> touched_;         ///< Per edge, the parts that hold a pin.
};

}  // namespace

bool is_tiny(const Problem& problem) {
  constexpr std::size_t most_work = 1 << 23;
  if (std::size_t{problem.graph.edge_count()} * problem.rules.parts > most_work) return false;
  std::size_t work = 1 + problem.graph.pin_count() / problem.graph.node_count() + problem.rules.parts;
  for (NodeId node = 0; node < problem.graph.node_count() && work <= most_work; ++node)
    if (problem.is_free(node)) work *= problem.rules.parts;
  return work <= most_work;
}

std::optional<Candidate> try_every_partition(const Problem& problem) { return BranchAndBound{problem}.best; }

}  // namespace seedjudge::hypergraph
