#include "solvers/hypergraph/greedy.hpp"

#include <array>
#include <functional>
#include <numeric>
#include <span>

namespace seedjudge::hypergraph {
namespace {

class GreedyBisection {
 public:
  explicit GreedyBisection(const Problem& problem)
      : problem_{problem}, partition_(problem.graph.node_count()), last_split_(problem.graph.edge_count()) {}

  Partition run() && {
    const Hypergraph& graph = problem_.graph;
    std::vector<NodeId> order(graph.node_count());
    std::iota(order.begin(), order.end(), 0);
    std::ranges::stable_sort(order, std::greater{}, [&](NodeId node) {
      return std::pair{!problem_.is_free(node), graph.incident[node].size()};
    });
    split(order, 0, problem_.rules.parts);
    return std::move(partition_);
  }

 private:
  /// Shares the nodes, whose entries in the partition are all `first`, among the parts from `first` on.
  void split(std::span<NodeId> nodes, PartId first, PartId parts) {
    if (parts == 1) return;
    const Hypergraph& graph = problem_.graph;
    const PartId middle = first + parts / 2;
    Weight total = 0;
    for (const NodeId node : nodes) total += graph.node_weights[node];
    // Each side gets its share of the parts' upper limits.
    std::array<__int128, 2> capacity{};
    for (PartId part = first; part < first + parts; ++part)
      capacity[part < middle ? 0 : 1] += 1 + problem_.rules.limits(part).most;
    const auto left_room = static_cast<Weight>(total * capacity[0] / (capacity[0] + capacity[1]));
    std::array<Weight, 2> room{left_room, total - left_room};

    ++splits_;
    for (const NodeId node : nodes) {
      const bool right = problem_.is_free(node) ? prefers_right(node, room) : problem_.fixed_part(node) >= middle;
      room[right ? 1 : 0] -= graph.node_weights[node];
      partition_[node] = right ? middle : first;
      for (const EdgeId edge : graph.incident[node]) last_split_[edge][right ? 1 : 0] = splits_;
    }
    const auto right =
        std::stable_partition(nodes.begin(), nodes.end(), [&](NodeId node) { return partition_[node] == first; });
    split({nodes.begin(), right}, first, parts / 2);
    split({right, nodes.end()}, middle, parts - parts / 2);
  }

  [[nodiscard]] bool prefers_right(NodeId node, const std::array<Weight, 2>& room) const {
    Weight pull = 0;
    if (std::min(room[0], room[1]) >= problem_.graph.node_weights[node]) {
      for (const EdgeId edge : problem_.graph.incident[node]) {
        const auto [left, right] = last_split_[edge];
        pull += problem_.graph.edge_weights[edge] * ((right == splits_ ? 1 : 0) - (left == splits_ ? 1 : 0));
      }
    }
    return pull != 0 ? pull > 0 : room[1] >= room[0];
  }

  Problem problem_;
  Partition partition_;
  /// Per edge and side, the last split that put a pin there.
  std::vector<std::array<std::uint32_t, 2>> last_split_;
  std::uint32_t splits_ = 0;
};

}  // namespace

Partition greedy_partition(const Problem& problem) { return GreedyBisection{problem}.run(); }

}  // namespace seedjudge::hypergraph
