#include <array>
#include <numeric>

#include "solvers/hypergraph/coarsen/coarseners.hpp"
#include "solvers/hypergraph/coarsen/rating.hpp"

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
    for (const EdgeId edge : graph.incident[node]) {
      const Window window = clusters.window(node, edge);
      if ((visits += window.size) > most_visits) break;
      for (const NodeId pin : std::span{graph.pins.ids}.subspan(window.first, window.size)) {
        const NodeId leader = clusters.leaders[pin];
        std::uint32_t slot = table_slot(leader);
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

std::vector<NodeId> choose_leaders(const Hypergraph& graph, const ClusterLimits& limits, std::uint64_t seed,
                                   ThreadPool& threads) {
  const NodeId nodes = graph.node_count();
  std::vector<NodeId> leaders(nodes);
  std::iota(leaders.begin(), leaders.end(), 0);
  std::vector<Weight> weights = graph.node_weights;
  std::vector<std::uint8_t> is_grouped(nodes);
  std::vector<Bid> best_bids(nodes);
  const Clusters clusters{.pin_offsets = graph.pins.offsets.data(),
                          .incident_offsets = graph.incident.offsets.data(),
                          .edge_weights = graph.edge_weights.data(),
                          .kinds = limits.kinds.data(),
                          .leaders = leaders.data(),
                          .weights = weights.data(),
                          .is_grouped = is_grouped.data(),
                          .best_bids = best_bids.data(),
                          .node_count = nodes,
                          .max_weight = limits.max_weight,
                          .scales = Scales{graph},
                          .seed = seed,
                          .affinity = limits.affinity};

  constexpr std::size_t pins_per_task = 2048;
  const std::size_t slots_per_task = 1 + pins_per_task * nodes / (1 + graph.pin_count());
  std::vector<std::pair<NodeId, Bid>> bids((nodes + waves - 1) / waves);
  NodeId remaining = nodes;
  for (std::uint32_t wave = 0; wave < passes * waves && remaining > limits.enough; ++wave) {
    threads.run_ranges(bids.size(), slots_per_task, [&](std::uint32_t begin, std::uint32_t end) {
      Ties ties;
      for (std::uint32_t slot = begin; slot < end; ++slot) {
        const NodeId node = clusters.bidder(slot, wave);
        bids[slot] = {node, node == nobody ? 0 : ties.best_bid(graph, clusters, node, wave)};
      }
    });
    for (const auto& [node, bid] : bids) {
      if (bid == 0) continue;
      Bid& best = best_bids[clusters.leader_in(node, bid)];
      best = std::max(best, Clusters::signed_by(node, bid));
    }
    for (const auto& [node, bid] : bids) {
      const NodeId leader = clusters.leader_in(node, bid);
      if (bid == 0 || best_bids[leader] != Clusters::signed_by(node, bid)) continue;
      best_bids[leader] = 0;
      clusters.join(node, leader);
      --remaining;
    }
  }
  return leaders;
}

Hypergraph contract(const Hypergraph& graph, const std::vector<NodeId>& cluster_of, NodeId clusters,
                    ThreadPool& threads) {
  std::vector<NodeId> renamed(graph.pin_count());
  std::vector<std::uint32_t> sizes(graph.edge_count());
  std::vector<std::uint64_t> fingerprints(graph.edge_count());
  constexpr std::size_t edges_per_task = 4096;
  threads.run_ranges(graph.edge_count(), edges_per_task, [&](EdgeId begin, EdgeId end) {
    for (EdgeId edge = begin; edge < end; ++edge) {
      const auto pins = std::span{renamed}.subspan(graph.pins.offsets[edge], graph.pins[edge].size());
      std::ranges::transform(graph.pins[edge], pins.begin(), [&](NodeId pin) { return cluster_of[pin]; });
      std::ranges::sort(pins);
      sizes[edge] = std::unique(pins.begin(), pins.end()) - pins.begin();
      for (const NodeId pin : pins.first(sizes[edge])) fingerprints[edge] += pin_fingerprint(pin);
    }
  });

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

Contraction CpuCoarsener::coarsen(const Hypergraph& graph, const ClusterLimits& limits, std::uint64_t seed) const {
  const std::vector<NodeId> leaders = choose_leaders(graph, limits, seed, threads_);
  std::vector<NodeId> cluster_of(leaders.size());
  NodeId clusters = 0;
  for (NodeId node = 0; node < leaders.size(); ++node)
    if (leaders[node] == node) cluster_of[node] = clusters++;
  for (NodeId node = 0; node < leaders.size(); ++node) cluster_of[node] = cluster_of[leaders[node]];
  return {contract(graph, cluster_of, clusters, threads_), std::move(cluster_of)};
}

}  // namespace seedjudge::hypergraph
