#include "solvers/hypergraph/partition_state.hpp"

#include <atomic>
#include <utility>

namespace seedjudge::hypergraph {

PartitionState::PartitionState(const Problem& problem, Partition partition, ThreadPool& threads)
    : problem_{problem},
      partition_{std::move(partition)},
      loads_(problem.rules.parts),
      members_(problem.rules.parts),
      edges_(problem.graph.edge_count()) {
  const Hypergraph& graph = problem.graph;
  for (NodeId node = 0; node < graph.node_count(); ++node) {
    loads_[partition_[node]] += graph.node_weights[node];
    ++members_[partition_[node]];
  }

  std::uint32_t room = 0;
  for (EdgeId edge = 0; edge < graph.edge_count(); ++edge) {
    edges_[edge].first = room;
    room += std::min<std::size_t>(graph.pins[edge].size(), problem.rules.parts);
  }
  shares_.resize(room);

  constexpr std::size_t pins_per_task = 32768;
  std::atomic<Weight> cost = 0;
  const std::size_t edges_per_task = 1 + pins_per_task * graph.edge_count() / (1 + graph.pin_count());
  threads.run_ranges(graph.edge_count(), edges_per_task, [&](EdgeId begin, EdgeId end) {
    std::vector<std::uint32_t> counts(problem.rules.parts);
    Weight sum = 0;
    for (EdgeId edge = begin; edge < end; ++edge) {
      Share* const first = &shares_[edges_[edge].first];
      std::uint32_t parts = 0;
      for (const NodeId pin : graph.pins[edge])
        if (counts[partition_[pin]]++ == 0) first[parts++].part = partition_[pin];
      for (Share& share : std::span{first, parts}) share.pins = std::exchange(counts[share.part], 0);
      edges_[edge].parts = parts;
      sum += cost_of(edge);
    }
    cost += sum;
  });
  cost_ = cost;
}

PartitionState::PartitionState(const Problem& problem, Partition partition)
    : PartitionState{problem, std::move(partition), calling_thread()} {}

Weight PartitionState::excess() const {
  Weight sum = 0;
  for (PartId part = 0; part < problem_.rules.parts; ++part) sum += excess(part);
  return sum;
}

std::priority_queue<Move> survey_moves(const Problem& problem, ThreadPool& threads,
                                       const std::function<std::optional<Move>(NodeId, MoveCosts&)>& propose) {
  const std::size_t nodes_per_task = problem.nodes_per_task();
  std::vector<std::vector<Move>> found(1 + problem.graph.node_count() / nodes_per_task);
  threads.run_ranges(problem.graph.node_count(), nodes_per_task, [&](NodeId begin, NodeId end) {
    MoveCosts costs{problem.rules.parts};
    for (NodeId node = begin; node < end; ++node)
      if (const auto move = propose(node, costs)) found[begin / nodes_per_task].push_back(*move);
  });
  std::vector<Move> moves;
  for (const auto& some : found) moves.insert(moves.end(), some.begin(), some.end());
  return std::priority_queue<Move>{{}, std::move(moves)};
}

}  // namespace seedjudge::hypergraph
