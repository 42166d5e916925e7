#include <cub/block/block_scan.cuh>
#include <cub/device/device_radix_sort.cuh>
#include <cub/device/device_scan.cuh>

#include "common/launch.cuh"
#include "common/system/compiler.hpp"
#include "solvers/hypergraph/coarsen/coarseners.hpp"
#include "solvers/hypergraph/coarsen/rating.hpp"

namespace seedjudge::hypergraph {
namespace coarsen {

using gpu::Buffer;
using Index = std::uint32_t;
using Key = std::uint64_t;
/// A weight or a fingerprint, in the type that atomicAdd takes.
using Sum = unsigned long long;

struct DeviceLists {
  explicit DeviceLists(const IdLists& lists) : offsets{lists.offsets}, ids{lists.ids} {}

  Buffer<Index> offsets, ids;
};

struct DeviceGraph {
  explicit DeviceGraph(const Hypergraph& graph)
      : pins{graph.pins}, incident{graph.incident}, edge_weights{graph.edge_weights} {}

  DeviceLists pins, incident;
  Buffer<Weight> edge_weights;
};

struct Wave {
  Clusters clusters;
  Bid* bids;        ///< Per slot.
  NodeId* merged;   ///< How many nodes have joined a cluster.
  NodeId to_merge;  ///< Waves do nothing once so many have.
};

/// A block per node, and a thread per edge. A small neighbourhood uses only the front of the table.
template <unsigned threads>
__global__ void __launch_bounds__(threads) place_bids(Wave job, std::uint32_t wave) {
  using Scan = cub::BlockScan<std::uint32_t, threads, cub::BLOCK_SCAN_WARP_SCANS>;
  __shared__ NodeId leaders[table_size];
  __shared__ std::uint32_t sums[table_size];
  __shared__ typename Scan::TempStorage scan;
  __shared__ Bid best;
  const Clusters& clusters = job.clusters;
  const NodeId node = *job.merged < job.to_merge ? clusters.bidder(blockIdx.x, wave) : nobody;
  if (threadIdx.x == 0) job.bids[blockIdx.x] = best = 0;
  if (node == nobody) return;

  const Index first = clusters.incident_offsets[node];
  const Index end = clusters.incident_offsets[node + 1];
  const std::uint32_t slots = min(table_size, std::bit_ceil(window_size * min(end - first + 1, table_size)));
  for (std::uint32_t slot = threadIdx.x; slot < slots; slot += threads) leaders[slot] = nobody, sums[slot] = 0;
  __syncthreads();

  const std::uint32_t smallest = clusters.smallest_edge(node);
  for (std::uint32_t at = first, visits = 0; at < end && visits <= most_visits; at += threads) {
    const Window window =
        at + threadIdx.x < end ? clusters.window(node, clusters.incident[at + threadIdx.x], smallest) : Window{};
    std::uint32_t so_far = 0;
    std::uint32_t in_all = 0;
    Scan{scan}.InclusiveSum(window.size, so_far, in_all);
    // Several leaders are fetched at once, so that their latencies overlap.
    constexpr unsigned in_flight = 8;
    for (Index done = 0; done < window.size && visits + so_far <= most_visits; done += in_flight) {
      NodeId found[in_flight];
#pragma unroll
      for (unsigned i = 0; i < in_flight; ++i)
        found[i] = clusters.leaders[clusters.pins[window.first + min(done + i, window.size - 1)]];
#pragma unroll
      for (unsigned i = 0; i < in_flight; ++i) {
        if (done + i >= window.size) break;
        std::uint32_t slot = table_slot(found[i]) & (slots - 1);
        for (NodeId held; (held = atomicCAS(&leaders[slot], nobody, found[i])) != nobody && held != found[i];)
          slot = (slot + 1) & (slots - 1);
        atomicAdd(&sums[slot], window.tie);
      }
    }
    visits += in_all;
    __syncthreads();
  }

  Bid own = clusters.is_isolated(node) ? clusters.isolated_bid(node, wave) : 0;
  for (std::uint32_t slot = threadIdx.x; slot < slots; slot += threads)
    if (leaders[slot] != nobody) own = max(own, clusters.bid(node, leaders[slot], sums[slot], wave));
  for (unsigned span = 1; span < gpu::warp_size; span *= 2) own = max(own, __shfl_xor_sync(gpu::all_lanes, own, span));
  if (threadIdx.x % gpu::warp_size == 0) atomicMax(&best, own);
  __syncthreads();
  if (threadIdx.x != 0 || best == 0) return;
  job.bids[blockIdx.x] = best;
  atomicMax(&clusters.best_bids[clusters.leader_in(node, best)], Clusters::signed_by(node, best));
}

/// The slot's bidder joins its cluster if no other bid for it was better.
__device__ void admit(const Wave& job, std::uint32_t slot, std::uint32_t wave) {
  const Bid bid = job.bids[slot];
  if (bid == 0) return;
  const NodeId node = job.clusters.bidder(slot, wave);
  const NodeId leader = job.clusters.leader_in(node, bid);
  const Bid own = Clusters::signed_by(node, bid);
  if (atomicCAS(&job.clusters.best_bids[leader], own, 0) != own) return;
  job.clusters.join(node, leader);
  atomicAdd(job.merged, 1);
}

/// The exclusive sums of count(0) to count(size - 1), and their total last.
template <class Count>
Buffer<Index> offsets_of(std::size_t size, Count count) {
  Buffer<Index> offsets(size + 1);
  gpu::for_each(size + 1, [=, out = offsets.data()] __device__(std::size_t i) { out[i] = i < size ? count(i) : 0; });
  gpu::with_scratch([&](void* scratch, std::size_t& bytes) {
    return cub::DeviceScan::ExclusiveSum(scratch, bytes, offsets.data(), offsets.data(), static_cast<Index>(size + 1));
  });
  return offsets;
}

struct Pairs {
  explicit Pairs(std::size_t size) : keys(size), values(size) {}

  /// Stable, by the lowest bits of the keys.
  [[nodiscard]] Pairs sorted(int bits) const {
    Pairs result{keys.size()};
    gpu::with_scratch([&](void* scratch, std::size_t& bytes) {
      return cub::DeviceRadixSort::SortPairs(scratch, bytes, keys.data(), result.keys.data(), values.data(),
                                             result.values.data(), static_cast<Index>(keys.size()), 0, bits);
    });
    return result;
  }

  Buffer<Key> keys;
  Buffer<Index> values;
};

/// The position of the first value that is not below `wanted`.
template <class T>
__device__ Index first_from(const T* ascending, Index size, T wanted) {
  Index low = 0;
  while (low < size) {
    const Index middle = (low + size) / 2;
    if (ascending[middle] < wanted)
      low = middle + 1;
    else
      size = middle;
  }
  return low;
}

struct Clustering {
  Buffer<NodeId> cluster_of;
  Buffer<Weight> weights;
};

/// Clusters are numbered in the order of their leaders.
Clustering number_clusters(const Clusters& clusters) {
  const NodeId nodes = clusters.node_count;
  const auto numbers =
      offsets_of(nodes, [clusters] __device__(NodeId node) -> Index { return clusters.leaders[node] == node; });
  Clustering result{Buffer<NodeId>(nodes), Buffer<Weight>(numbers.read(nodes))};
  gpu::for_each(nodes, [clusters, numbers = numbers.data(), cluster_of = result.cluster_of.data(),
                        weights = result.weights.data()] __device__(NodeId node) {
    cluster_of[node] = numbers[clusters.leaders[node]];
    if (clusters.leaders[node] == node) weights[numbers[node]] = clusters.weights[node];
  });
  return result;
}

Clustering cluster(const Hypergraph& host, const DeviceGraph& graph, const ClusterLimits& limits, std::uint64_t seed) {
  const NodeId nodes = host.node_count();
  const std::uint32_t slots = divide_up(nodes, waves);
  const Buffer<std::uint64_t> kinds{limits.kinds};
  const Buffer<Bid> bids(slots);
  const auto merged = Buffer<NodeId>::zeros(1);
  ClusterArrays<Buffer> arrays{.leaders = Buffer<NodeId>(nodes),
                               .weights = Buffer<Weight>{host.node_weights},
                               .is_grouped = Buffer<std::uint8_t>::zeros(nodes),
                               .best_bids = Buffer<Bid>::zeros(nodes)};
  const Clusters clusters = arrays.view(host, graph, limits, kinds.data(), seed);
  const Wave job{clusters, bids.data(), merged.data(), nodes - std::min(nodes, limits.enough)};

  gpu::for_each(nodes, [clusters] __device__(NodeId node) { clusters.leaders[node] = node; });
  // A wave of few nodes lasts as long as its slowest, so each gets more threads.
  const std::uint32_t few_slots = 1000;
  constexpr unsigned wide_block = 256;
  constexpr unsigned narrow_block = 64;
  for (std::uint32_t wave = 0; wave < passes * waves; ++wave) {
    if (slots <= few_slots)
      place_bids<wide_block><<<slots, wide_block>>>(job, wave);
    else
      place_bids<narrow_block><<<slots, narrow_block>>>(job, wave);
    gpu::for_each(slots, [job, wave] __device__(std::uint32_t slot) { admit(job, slot, wave); });
  }
  return number_clusters(clusters);
}

/// Every edge's clusters, ascending, with repeats still among them.
struct RenamedPins {
  Pairs pins;              ///< The values are the edges; the clusters are the low bits of the keys.
  Buffer<Index> distinct;  ///< Per pin, how many distinct pins come before it.
  Key cluster_mask;
};

RenamedPins rename_pins(const DeviceGraph& graph, const Clustering& clustering) {
  const Index edges = graph.edge_weights.size();
  const int cluster_bits = std::bit_width(clustering.weights.size());
  const Pairs unsorted{graph.pins.ids.size()};
  gpu::for_each(graph.pins.ids.size(), [=, offsets = graph.pins.offsets.data(), pins = graph.pins.ids.data(),
                                        cluster_of = clustering.cluster_of.data(), keys = unsorted.keys.data(),
                                        values = unsorted.values.data()] __device__(Index pin) {
    values[pin] = first_from(offsets, edges, pin + 1) - 1;
    keys[pin] = Key{values[pin]} << cluster_bits | cluster_of[pins[pin]];
  });
  Pairs sorted = unsorted.sorted(cluster_bits + std::bit_width(edges));
  auto distinct = offsets_of(graph.pins.ids.size(), [keys = sorted.keys.data()] __device__(Index pin) -> Index {
    return pin == 0 || keys[pin] != keys[pin - 1];
  });
  return {std::move(sorted), std::move(distinct), (Key{1} << cluster_bits) - 1};
}

/// For the first of each set of equal edges, their total weight plus one. Zero for the rest and for single pins.
Buffer<Sum> merge_equal_edges(const DeviceGraph& graph, const RenamedPins& renamed) {
  const Index edges = graph.edge_weights.size();
  Pairs fingerprints{edges};
  fingerprints.keys.fill_bytes(0);
  const Index* const distinct = renamed.distinct.data();
  gpu::for_each(graph.pins.ids.size(),
                [=, keys = renamed.pins.keys.data(), edge_of = renamed.pins.values.data(), mask = renamed.cluster_mask,
                 sums = fingerprints.keys.data(), ids = fingerprints.values.data()] __device__(Index pin) {
                  if (distinct[pin + 1] > distinct[pin])
                    atomicAdd(reinterpret_cast<Sum*>(sums + edge_of[pin]), pin_fingerprint(keys[pin] & mask));
                  if (pin == 0 || edge_of[pin] != edge_of[pin - 1]) ids[edge_of[pin]] = edge_of[pin];
                });
  const Pairs sorted = fingerprints.sorted(64);
  auto totals = Buffer<Sum>::zeros(edges);
  gpu::for_each(edges, [=, keys = sorted.keys.data(), ids = sorted.values.data(), offsets = graph.pins.offsets.data(),
                        weights = graph.edge_weights.data(), totals = totals.data()] __device__(Index i) {
    const EdgeId edge = ids[i];
    if (distinct[offsets[edge + 1]] - distinct[offsets[edge]] < 2) return;
    const EdgeId first = ids[first_from(keys, i, keys[i])];
    atomicAdd(totals + first, weights[edge] + (edge == first ? 1 : 0));
  });
  return totals;
}

/// For each key below `lists`, its values in their order.
IdLists lists_by_key(const Pairs& pairs, Index lists) {
  const Pairs sorted = pairs.sorted(std::bit_width(lists));
  const Buffer<Index> offsets(lists + 1);
  gpu::for_each(offsets.size(),
                [keys = sorted.keys.data(), size = static_cast<Index>(sorted.keys.size()),
                 offsets = offsets.data()] __device__(Key list) { offsets[list] = first_from(keys, size, list); });
  return {offsets.download(), sorted.values.download()};
}

Hypergraph contract(const DeviceGraph& graph, const Clustering& clustering) {
  const Index edges = graph.edge_weights.size();
  const RenamedPins renamed = rename_pins(graph, clustering);
  const Buffer<Sum> merged = merge_equal_edges(graph, renamed);
  const Sum* const totals = merged.data();
  const Index* const distinct = renamed.distinct.data();
  const Index* const old_offsets = graph.pins.offsets.data();
  const auto numbers = offsets_of(edges, [=] __device__(EdgeId edge) -> Index { return totals[edge] != 0; });
  const auto places = offsets_of(edges, [=] __device__(EdgeId edge) -> Index {
    return totals[edge] != 0 ? distinct[old_offsets[edge + 1]] - distinct[old_offsets[edge]] : 0;
  });

  const Buffer<Weight> weights(numbers.read(edges));
  const Pairs incidences{places.read(edges)};
  const Buffer<NodeId> pins(incidences.keys.size());
  const auto offsets = Buffer<Index>::zeros(weights.size() + 1);
  gpu::for_each(
      graph.pins.ids.size(),
      [=, keys = renamed.pins.keys.data(), edge_of = renamed.pins.values.data(), mask = renamed.cluster_mask,
       numbers = numbers.data(), places = places.data(), weights = weights.data(), offsets = offsets.data(),
       pins = pins.data(), nodes = incidences.keys.data(), incident = incidences.values.data()] __device__(Index pin) {
        const EdgeId edge = edge_of[pin];
        if (totals[edge] == 0 || distinct[pin + 1] == distinct[pin]) return;
        const Index place = places[edge] + distinct[pin] - distinct[old_offsets[edge]];
        nodes[place] = pins[place] = keys[pin] & mask;
        incident[place] = numbers[edge];
        if (place != places[edge]) return;
        weights[numbers[edge]] = totals[edge] - 1;
        offsets[numbers[edge] + 1] = places[edge + 1];
      });
  return {.pins = {offsets.download(), pins.download()},
          .incident = lists_by_key(incidences, clustering.weights.size()),
          .node_weights = clustering.weights.download(),
          .edge_weights = weights.download()};
}

}  // namespace coarsen

Contraction GpuCoarsener::coarsen(const Hypergraph& graph, const ClusterLimits& limits, std::uint64_t seed) const {
  const coarsen::DeviceGraph on_device{graph};
  const coarsen::Clustering clustering = coarsen::cluster(graph, on_device, limits, seed);
  return {coarsen::contract(on_device, clustering), clustering.cluster_of.download()};
}

}  // namespace seedjudge::hypergraph
