#pragma once

#include <bit>
#include <cmath>
#include <cstdint>

#include "common/random.hpp"
#include "solvers/hypergraph/phases.hpp"

// The clustering rule that the CPU and the GPU share, so that both build the same hierarchy. Nodes take turns in
// waves. Each lone node of a wave bids for the neighbouring cluster it is most strongly tied to, and each cluster
// admits its best bidder. Ties are integers, so the order in which they are added up does not matter.
namespace seedjudge::hypergraph::coarsen {

inline constexpr std::uint32_t waves = 16;
inline constexpr std::uint32_t passes = 2;
/// A node looks at this many pins of an edge, and at its edges until it has seen `most_visits` pins.
inline constexpr std::uint32_t window_size = 32;
inline constexpr std::uint32_t most_visits = 1536;
/// An edge with this many times the pins of a node's smallest is a giant to that node.
inline constexpr std::uint32_t giant_factor = 64;
/// Of the hash table in which a node adds up its ties.
inline constexpr std::uint32_t table_size = 2048;
inline constexpr std::uint32_t strongest_tie = 1 << 21;
static_assert(std::uint64_t{most_visits} * (strongest_tie + 1) <= UINT32_MAX, "a node's ties add up in 32 bits");
inline constexpr NodeId nobody = 0xffffffff;

/// A rating in the high half and a node in the low half; 0 is no bid.
using Bid = unsigned long long;

/// The pins of an edge that one node looks at, and how strongly the edge ties it to each.
struct Window {
  std::uint32_t first;
  std::uint32_t size;
  std::uint32_t tie;
};

struct Scales {
  explicit Scales(const Hypergraph& graph) {
    Weight heaviest = 1;
    for (const Weight weight : graph.edge_weights) heaviest = std::max(heaviest, weight);
    tie = static_cast<float>(strongest_tie) / static_cast<float>(heaviest);
    double squares = 0;
    for (const Weight weight : graph.node_weights) squares += static_cast<double>(weight) * static_cast<double>(weight);
    const double mean = static_cast<double>(graph.total_node_weight()) / graph.node_count();
    added_bulk = static_cast<float>(4 * std::clamp(std::sqrt(squares / graph.node_count()) - 1.5 * mean, 0.0, mean));
  }

  float tie;         ///< Per unit of edge weight.
  float added_bulk;  ///< Where weights differ widely, it keeps the light nodes from attracting all their neighbours.
};

/// Pointers into the memory of whichever device runs the waves.
struct Clusters {
  const std::uint32_t* pin_offsets;
  const NodeId* pins;
  const std::uint32_t* incident_offsets;
  const EdgeId* incident;
  const Weight* edge_weights;
  const std::uint64_t* kinds;
  NodeId* leaders;
  Weight* weights;  ///< Per leader, of its cluster.
  std::uint8_t* is_grouped;
  Bid* best_bids;  ///< Per leader.
  NodeId node_count;
  Weight max_weight;
  Scales scales;
  std::uint64_t seed;
  Affinity affinity;

  /// The one node of a wave among nodes slot * waves to slot * waves + 15, or `nobody` if it does not bid.
  [[nodiscard]] SEEDJUDGE_HOST_DEVICE NodeId bidder(std::uint32_t slot, std::uint32_t wave) const {
    const NodeId node = slot * waves + (mix64(seed + slot) + wave) % waves;
    return node < node_count && is_grouped[node] == 0 ? node : nobody;
  }

  /// The size of the smallest of the node's first edges that tie it to anything.
  [[nodiscard]] SEEDJUDGE_HOST_DEVICE std::uint32_t smallest_edge(NodeId node) const {
    std::uint32_t smallest = UINT32_MAX;
    const std::uint32_t first = incident_offsets[node];
    for (std::uint32_t at = first; at < incident_offsets[node + 1] && at < first + window_size; ++at) {
      const std::uint32_t size = pin_offsets[incident[at] + 1] - pin_offsets[incident[at]];
      if (size > 1 && size < smallest) smallest = size;
    }
    return smallest;
  }

  /// An edge that dwarfs the node's smallest, as a clock net does, says nothing of who its neighbours are. Of other
  /// large edges it sees the pins whose numbers are nearest its own. Those are the same nodes in each edge, so their
  /// ties add up in full.
  [[nodiscard]] SEEDJUDGE_HOST_DEVICE Window window(NodeId node, EdgeId edge, std::uint32_t smallest) const {
    const std::uint32_t first = pin_offsets[edge];
    const std::uint32_t size = pin_offsets[edge + 1] - first;
    if (size < 2 || size / giant_factor >= smallest) return {};
    const auto others = static_cast<float>(size - 1);
    const float spread = affinity == Affinity::wide ? sqrtf(others) : others;
    const auto tie = 1 + static_cast<std::uint32_t>(scales.tie * static_cast<float>(edge_weights[edge]) / spread);
    if (size <= window_size) return {first, size, tie};
    std::uint32_t start = first;
    for (std::uint32_t last = first + size - window_size; start < last;) {
      const std::uint32_t middle = start + (last - start) / 2;
      if (pins[middle + window_size / 2] < node)
        start = middle + 1;
      else
        last = middle;
    }
    return {start, window_size, tie};
  }

  /// The node's bid for a cluster, holding the leader in scrambled form to break ties at random.
  [[nodiscard]] SEEDJUDGE_HOST_DEVICE Bid bid(NodeId node, NodeId leader, std::uint32_t tie, std::uint32_t wave) const {
    const Weight weight = weights[leader];
    if (weight + weights[node] > max_weight || kinds[leader] != kinds[node] || bidder(leader / waves, wave) == leader)
      return 0;
    const float bulk = scales.added_bulk + static_cast<float>(weight > 0 ? weight : 1);
    const float rating = static_cast<float>(tie) / (affinity == Affinity::wide ? bulk : sqrtf(bulk));
    return Bid{std::bit_cast<std::uint32_t>(rating)} << 32 | (leader ^ salt(node));
  }
  [[nodiscard]] SEEDJUDGE_HOST_DEVICE bool is_isolated(NodeId node) const {
    return incident_offsets[node] == incident_offsets[node + 1];
  }
  /// Nodes with no edge gather among themselves, or they would keep every level large.
  [[nodiscard]] SEEDJUDGE_HOST_DEVICE Bid isolated_bid(NodeId node, std::uint32_t wave) const {
    const NodeId other = scale_below(salt(node + wave * node_count), node_count);
    return is_isolated(other) ? bid(node, leaders[other], 1, wave) : 0;
  }
  [[nodiscard]] SEEDJUDGE_HOST_DEVICE NodeId leader_in(NodeId node, Bid bid) const {
    return static_cast<NodeId>(bid) ^ salt(node);
  }
  /// The same bid as the cluster sees it.
  [[nodiscard]] static SEEDJUDGE_HOST_DEVICE Bid signed_by(NodeId node, Bid bid) { return (bid >> 32 << 32) | node; }

  SEEDJUDGE_HOST_DEVICE void join(NodeId node, NodeId leader) const {
    leaders[node] = leader;
    weights[leader] += weights[node];
    is_grouped[node] = is_grouped[leader] = 1;
  }

  [[nodiscard]] SEEDJUDGE_HOST_DEVICE std::uint32_t salt(NodeId node) const {
    return static_cast<std::uint32_t>(mix64(~seed + node));
  }
};

/// Owns what the waves change. `Storage` is std::vector, or its like on the GPU.
template <template <class...> class Storage>
struct ClusterArrays {
  /// `resident` and `kinds` are `graph` and `limits.kinds` as they lie on the device of these arrays.
  template <class Graph>
  Clusters view(const Hypergraph& graph, const Graph& resident, const ClusterLimits& limits, const std::uint64_t* kinds,
                std::uint64_t seed) {
    return {.pin_offsets = resident.pins.offsets.data(),
            .pins = resident.pins.ids.data(),
            .incident_offsets = resident.incident.offsets.data(),
            .incident = resident.incident.ids.data(),
            .edge_weights = resident.edge_weights.data(),
            .kinds = kinds,
            .leaders = leaders.data(),
            .weights = weights.data(),
            .is_grouped = is_grouped.data(),
            .best_bids = best_bids.data(),
            .node_count = graph.node_count(),
            .max_weight = limits.max_weight,
            .scales = Scales{graph},
            .seed = seed,
            .affinity = limits.affinity};
  }

  Storage<NodeId> leaders;
  Storage<Weight> weights;
  Storage<std::uint8_t> is_grouped;
  Storage<Bid> best_bids;
};

SEEDJUDGE_HOST_DEVICE std::uint32_t table_slot(NodeId leader) { return (leader * 0x9e3779b9U) >> 21; }
static_assert(table_size == 1U << (32 - 21));

/// The sum of these over its pins stands for an edge. A collision would only merge two edges of a coarse level.
SEEDJUDGE_HOST_DEVICE std::uint64_t pin_fingerprint(NodeId pin) { return mix64(pin); }

}  // namespace seedjudge::hypergraph::coarsen
