#include "challenges/hypergraph/generator/greedy_bisection.hpp"

#include <algorithm>
#include <array>

#include "challenges/hypergraph/generator/stable_order.hpp"

namespace seedjudge::hypergraph {
namespace {

constexpr PartId parts_per_half = 32;

// Runs all five levels of bisection on one half of the nodes. Every level visits the nodes in the same order, and each
// side's capacity is known in advance, so a node can descend the whole tree before the next is placed.
class BisectionTree {
 public:
  BisectionTree(NodeId nodes, EdgeId edges) : parts_touched_(edges) {
    room_[1] = nodes;
    for (unsigned branch = 2; branch < room_.size(); ++branch) room_[branch] = (room_[branch / 2] + branch % 2) / 2;
  }

  PartId place(std::span<const EdgeId> edges) {
    PartId part = 0;
    unsigned branch = 1;
    for (unsigned width = parts_per_half / 2; width > 0; width /= 2) {
      const std::uint32_t left_parts = ((1U << width) - 1) << part;
      const std::uint32_t right_parts = left_parts << width;
      int pull_right = 0;
      for (const EdgeId edge : edges)
        pull_right += ((parts_touched_[edge] & right_parts) != 0) - ((parts_touched_[edge] & left_parts) != 0);
      const unsigned side = choose_side(2 * branch, pull_right);
      branch = 2 * branch + side;
      ++held_[branch];
      part += side * width;
    }
    for (const EdgeId edge : edges) parts_touched_[edge] |= 1U << part;
    return part;
  }

 private:
  // 0 for left, 1 for right.
  [[nodiscard]] unsigned choose_side(unsigned left, int pull_right) const {
    const unsigned right = left + 1;
    if (held_[left] == room_[left]) return 1;
    if (held_[right] == room_[right]) return 0;
    return pull_right + (held_[left] >= held_[right]) > 0;
  }

  // Branch 1 is the half; branch b splits into 2b and 2b + 1.
  std::array<NodeId, 2 * parts_per_half> room_{};
  std::array<NodeId, 2 * parts_per_half> held_{};
  std::vector<std::uint32_t> parts_touched_;  // Per edge, a bit for each final part.
};

}  // namespace

Partition greedy_bisection(const IdLists& incident, EdgeId edges, ThreadPool& threads) {
  const std::array<NodeId, 3> bounds{0, (incident.size() + 1) / 2, incident.size()};
  Partition partition(incident.size(), free_node);
  threads.run(2, [&](std::size_t half) {
    const NodeId first = bounds[half];
    // Sort by descending degree. Nodes with no edges come last, and are dropped.
    std::vector<std::uint32_t> edges_missed(bounds[half + 1] - first);
    for (NodeId i = 0; i < edges_missed.size(); ++i) edges_missed[i] = edges - incident[first + i].size();
    std::vector<NodeId> by_degree = stable_order(edges_missed);
    by_degree.resize(by_degree.size() - std::ranges::count(edges_missed, edges));

    BisectionTree tree{static_cast<NodeId>(by_degree.size()), edges};
    for (const NodeId i : by_degree) partition[first + i] = half * parts_per_half + tree.place(incident[first + i]);
  });
  return partition;
}

}  // namespace seedjudge::hypergraph
