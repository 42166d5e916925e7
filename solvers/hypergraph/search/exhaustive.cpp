#include "solvers/hypergraph/search/exhaustive.hpp"

#include "solvers/hypergraph/partition_state.hpp"

namespace seedjudge::hypergraph {

bool is_tiny(const Problem& problem) {
  constexpr std::size_t most_work = 1 << 23;
  std::size_t work = 1 + problem.graph.pin_count() / problem.graph.node_count() + problem.rules.parts;
  for (NodeId node = 0; node < problem.graph.node_count() && work <= most_work; ++node)
    if (problem.is_free(node)) work *= problem.rules.parts;
  return work <= most_work;
}

std::optional<Candidate> try_every_partition(const Problem& problem) {
  Partition first(problem.graph.node_count());
  std::vector<NodeId> free;
  for (NodeId node = 0; node < first.size(); ++node) {
    if (problem.is_free(node))
      free.push_back(node);
    else
      first[node] = problem.fixed_part(node);
  }

  // The free nodes' parts count up like the digits of a number.
  PartitionState state{problem, std::move(first)};
  const auto carries = [&](NodeId node) {
    state.move(node, (state.part_of(node) + 1) % problem.rules.parts);
    return state.part_of(node) == 0;
  };
  std::optional<Candidate> best;
  do {
    const auto cost = static_cast<double>(state.cost());
    if ((!best || cost < best->score) && state.is_valid()) best = Candidate{.parts = state.partition(), .score = cost};
  } while (!std::ranges::all_of(free, carries));
  return best;
}

}  // namespace seedjudge::hypergraph
