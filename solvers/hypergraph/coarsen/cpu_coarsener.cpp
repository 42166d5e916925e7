#include <array>
#include <numeric>

#include "common/system/compiler.hpp"
#include "solvers/hypergraph/coarsen/coarseners.hpp"
#include "solvers/hypergraph/coarsen/rating.hpp"
#include "solvers/hypergraph/lockstep.hpp"

namespace seedjudge::hypergraph {
namespace {

using namespace coarsen;

/// Adds up one node's ties by cluster.
class Ties {
 public:
  Ties() { leaders_.fill(nobody); }

  Bid best_bid(const Hypergraph& graph, const Clusters& clusters, NodeId node, std::uint32_t wave) {
    if (clusters.is_isolated(node)) return clusters.isolated_bid(node, wave);
    std::uint32_t used = 0;
    std::uint32_t visits = 0;
    const std::uint32_t smallest = clusters.smallest_edge(node);
    for (const EdgeId edge : graph.incident[node]) {
      const Window window = clusters.window(node, edge, smallest);
      if ((visits += window.size) > most_visits) break;
      for (const NodeId pin : std::span{graph.pins.ids}.subspan(window.first, window.size)) {
        const NodeId leader = clusters.leaders[pin];
        std::uint32_t slot = table_slot(leader);
        // Until the slot is this leader's or empty, in one branch.
        while (std::min(leaders_[slot] ^ leader, leaders_[slot] ^ nobody) != 0) slot = (slot + 1) % table_size;
        used_[used] = slot;
        used += leaders_[slot] == nobody ? 1 : 0;
        leaders_[slot] = leader;
        sums_[slot] += window.tie;
      }
    }
    Bid best = 0;
    for (const std::uint32_t slot : std::span{used_}.first(used))
      best = std::max(best,
                      clusters.bid(node, std::exchange(leaders_[slot], nobody), std::exchange(sums_[slot], 0), wave));
    return best;
  }

 private:
  std::array<NodeId, table_size> leaders_{};
  std::array<std::uint32_t, table_size> sums_{};
  std::array<std::uint16_t, most_visits + 1> used_{};
};

/// Per slot, the bidder of a wave and its bid.
using Bids = std::vector<std::pair<NodeId, Bid>>;

/// Lets each cluster's best bidder join it, and returns how many did.
NodeId admit(const Clusters& clusters, const Bids& bids) {
  for (const auto& [node, bid] : bids) {
    if (bid == 0) continue;
    Bid& best = clusters.best_bids[clusters.leader_in(node, bid)];
    best = std::max(best, Clusters::signed_by(node, bid));
  }
  NodeId admitted = 0;
  for (const auto& [node, bid] : bids) {
    const NodeId leader = clusters.leader_in(node, bid);
    if (bid == 0 || clusters.best_bids[leader] != Clusters::signed_by(node, bid)) continue;
    clusters.best_bids[leader] = 0;
    clusters.join(node, leader);
    ++admitted;
  }
  return admitted;
}

std::vector<NodeId> choose_leaders(const Hypergraph& graph, const ClusterLimits& limits, std::uint64_t seed,
                                   ThreadPool& threads) {
  const NodeId nodes = graph.node_count();
  ClusterArrays<std::vector> arrays{.leaders = std::vector<NodeId>(nodes),
                                    .weights = graph.node_weights,
                                    .is_grouped = std::vector<std::uint8_t>(nodes),
                                    .best_bids = std::vector<Bid>(nodes)};
  std::iota(arrays.leaders.begin(), arrays.leaders.end(), 0);
  const Clusters clusters = arrays.view(graph, graph, limits, limits.kinds.data(), seed);

  constexpr std::size_t least_pins_per_task = 2048;
  const std::size_t tasks =
      std::clamp<std::size_t>(graph.pin_count() / waves / least_pins_per_task, 1, std::size_t{4} * threads.size());
  Bids bids(divide_up(nodes, waves));
  std::vector<Ties> ties(tasks);
  NodeId remaining = nodes;
  const auto place_bids = [&](std::uint32_t wave, std::size_t task) {
    if (remaining <= limits.enough) return;
    for (std::size_t slot = bids.size() * task / tasks; slot < bids.size() * (task + 1) / tasks; ++slot) {
      const NodeId node = clusters.bidder(slot, wave);
      bids[slot] = {node, node == nobody ? 0 : ties[task].best_bid(graph, clusters, node, wave)};
    }
  };
  in_lockstep(threads, std::size_t{passes} * waves, tasks, place_bids, [&](std::size_t /*wave*/) {
    if (remaining > limits.enough) remaining -= admit(clusters, bids);
  });
  return std::move(arrays.leaders);
}

/// Every edge's distinct clusters, ascending, at the front of the range that its pins had.
struct RenamedEdges {
  std::vector<NodeId> pins;
  std::vector<std::uint32_t> sizes;
  std::vector<std::uint64_t> fingerprints;
};

RenamedEdges rename_edges(const Hypergraph& graph, const std::vector<NodeId>& cluster_of, ThreadPool& threads) {
  RenamedEdges renamed{.pins = std::vector<NodeId>(graph.pin_count()),
                       .sizes = std::vector<std::uint32_t>(graph.edge_count()),
                       .fingerprints = std::vector<std::uint64_t>(graph.edge_count())};
  constexpr std::size_t edges_per_task = 4096;
  threads.run_ranges(graph.edge_count(), edges_per_task, [&](EdgeId begin, EdgeId end) {
    for (EdgeId edge = begin; edge < end; ++edge) {
      const auto pins = std::span{renamed.pins}.subspan(graph.pins.offsets[edge], graph.pins[edge].size());
      std::ranges::transform(graph.pins[edge], pins.begin(), [&](NodeId pin) { return cluster_of[pin]; });
      std::ranges::sort(pins);
      renamed.sizes[edge] = std::unique(pins.begin(), pins.end()) - pins.begin();
      for (const NodeId pin : pins.first(renamed.sizes[edge])) renamed.fingerprints[edge] += pin_fingerprint(pin);
    }
  });
  return renamed;
}

Hypergraph contracted(const Hypergraph& graph, const std::vector<NodeId>& cluster_of, NodeId clusters,
                      ThreadPool& threads) {
  auto [renamed, sizes, fingerprints] = rename_edges(graph, cluster_of, threads);
  IdLists pins;
  pins.ids.reserve(std::reduce(sizes.begin(), sizes.end()));
  std::vector<Weight> edge_weights;
  // An open-addressed table of the edges kept so far. Their fingerprints move to the front as they are kept.
  std::vector<EdgeId> kept(std::bit_ceil(2 * sizes.size()), nobody);
  for (EdgeId edge = 0; edge < graph.edge_count(); ++edge) {
    if (sizes[edge] < 2) continue;
    const std::uint64_t fingerprint = fingerprints[edge];
    std::size_t slot = fingerprint & (kept.size() - 1);
    while (kept[slot] != nobody && fingerprints[kept[slot]] != fingerprint) slot = (slot + 1) & (kept.size() - 1);
    if (kept[slot] == nobody) {
      kept[slot] = pins.size();
      fingerprints[kept[slot]] = fingerprint;
      const auto first = renamed.begin() + graph.pins.offsets[edge];
      pins.ids.insert(pins.ids.end(), first, first + sizes[edge]);
      pins.end_list();
      edge_weights.push_back(0);
    }
    edge_weights[kept[slot]] += graph.edge_weights[edge];
  }

  std::vector<Weight> node_weights(clusters);
  for (NodeId node = 0; node < graph.node_count(); ++node) node_weights[cluster_of[node]] += graph.node_weights[node];
  return Hypergraph::weighted(std::move(pins), std::move(node_weights), std::move(edge_weights));
}

}  // namespace

Contraction contract(const Hypergraph& graph, const std::vector<NodeId>& leaders, ThreadPool& threads) {
  std::vector<NodeId> cluster_of(leaders.size());
  NodeId clusters = 0;
  for (NodeId node = 0; node < leaders.size(); ++node)
    if (leaders[node] == node) cluster_of[node] = clusters++;
  for (NodeId node = 0; node < leaders.size(); ++node) cluster_of[node] = cluster_of[leaders[node]];
  return {contracted(graph, cluster_of, clusters, threads), std::move(cluster_of)};
}

Contraction CpuCoarsener::coarsen(const Hypergraph& graph, const ClusterLimits& limits, std::uint64_t seed) const {
  return contract(graph, choose_leaders(graph, limits, seed, threads_), threads_);
}

}  // namespace seedjudge::hypergraph
