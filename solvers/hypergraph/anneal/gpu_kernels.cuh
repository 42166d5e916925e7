#pragma once

#include <cuda/atomic>

#include "common/launch.cuh"
#include "solvers/hypergraph/anneal/cooling.hpp"
#include "solvers/hypergraph/anneal/engine.hpp"

// A team of blocks runs each replica; blockIdx.y picks the replica. A slot is as many neighbours in the layout's
// order as a sweep has steps. In each step one node of every slot decides on frozen counts, then all moves are applied
// by integer atomics. Random numbers are indexed by node and step, so the size of a team changes nothing.
namespace seedjudge::hypergraph::anneal {

inline constexpr unsigned block_size = 1024;
inline constexpr unsigned parts_per_lane = 8;
/// A lane's counts fill one uint2 of a narrow row, and this many int4 of a wide one.
inline constexpr unsigned quads_per_lane = parts_per_lane / 4;

/// What all replicas of a turn share.
struct DeviceLayout {
  const Node* nodes;
  const Incidence* incidences;
  const Row* narrow_rows;
  const Row* wide_rows;
  const WideEdge* wide_edges;
  const float* heats;
  const LoadLimits* limits;
  const float4* noise;
  std::uint32_t node_count, narrow_count, wide_count;
  std::uint32_t parts;
  std::uint32_t lanes;  ///< The threads that span one row: 1, 2, 4 or 8.
  Objective objective;
  std::uint32_t slot_size;
  // Slots up to these take a block, a warp, and `lanes` threads.
  std::uint32_t block_slots, warp_slots, slots;
  std::uint32_t hub_slots;
};

/// What is small about a replica.
struct Ledger {
  std::int32_t loads[max_width];
  float multipliers[max_width];
  unsigned long long cost;
  alignas(128) unsigned arrivals;  ///< At the team's barriers, in a cache line of its own.
};

/// The replicas that run together, each array holding one after another.
struct Turn {
  uint2* narrow;
  int4* wide;
  std::uint8_t* parts;
  std::uint8_t* origins;  ///< Per slot, where the node of this step came from.
  Ledger* ledgers;
  std::uint32_t first_replica;
  std::uint64_t seed;
};

/// The threads that serve one node.
struct Crew {
  unsigned rank;
  unsigned size;
};

/// Per block.
struct Shared {
  float4 noise[noise_size / 4];
  alignas(16) float pressures[max_width];
  alignas(16) float windows[max_width];
  std::int32_t load_changes[max_width];
  std::int32_t benefits[max_width];
};

/// One replica, as one of its threads sees it.
class Team {
 public:
  __device__ Team(const DeviceLayout& layout, const Turn& turn, Shared& shared)
      : layout_{layout},
        shared_{shared},
        narrow_{turn.narrow + std::size_t{blockIdx.y} * layout.narrow_count * layout.lanes},
        wide_{turn.wide + std::size_t{blockIdx.y} * layout.wide_count * layout.lanes * quads_per_lane},
        parts_{turn.parts + std::size_t{blockIdx.y} * layout.node_count},
        origins_{turn.origins + std::size_t{blockIdx.y} * layout.slots},
        ledger_{turn.ledgers[blockIdx.y]},
        key_{static_cast<std::uint32_t>(mix64(turn.seed + turn.first_replica + blockIdx.y))} {
    if (threadIdx.x < max_width) shared.load_changes[threadIdx.x] = shared.benefits[threadIdx.x] = 0;
    __syncthreads();
  }

  /// Copies the parent into rows that hold no pins yet.
  __device__ void populate(const std::uint8_t* parent) {
    for_each_slot(0, [&](std::uint32_t slot, Crew crew) {
      for (std::uint32_t id = slot * layout_.slot_size; id < min(layout_.node_count, (slot + 1) * layout_.slot_size);
           ++id) {
        const unsigned part = parent[id] != any_part ? parent[id] : scale_below(hash(~key_, id), layout_.parts);
        const Node node = layout_.nodes[id];
        change_counts(node, crew, [&](auto add) { add(part, 1); });
        if (crew.rank != 0) continue;
        parts_[id] = part;
        atomicAdd(&shared_.load_changes[part], node.weight);
      }
    });
    __syncthreads();
    publish_loads();
  }

  __device__ void anneal(const Leg& leg, float slope, const Round& round) {
    for (unsigned i = threadIdx.x; i < noise_size / 4; i += block_size) shared_.noise[i] = layout_.noise[i];
    const bool keeps_books = threadIdx.x < max_width;
    float multiplier = keeps_books ? ledger_.multipliers[threadIdx.x] : 0;
    const Pricing pricing{slope, keeps_books ? layout_.limits[threadIdx.x] : LoadLimits{}};
    if (keeps_books) shared_.windows[threadIdx.x] = pricing.window();

    for (std::uint32_t i = 0; i < leg.sweeps; ++i) {
      const std::uint32_t sweep_key = hash(key_, leg.first_sweep + i);
      const std::uint32_t first_slot = (leg.first_sweep + i) % round.hub_period == 0 ? 0 : layout_.hub_slots;
      for (unsigned step = 0; step < round.steps; ++step) {
        if (keeps_books) {
          const std::int32_t load = __ldcg(&ledger_.loads[threadIdx.x]);
          if (step == 0) multiplier = pricing.drifted(multiplier, load);
          shared_.pressures[threadIdx.x] = pricing.pressure(multiplier, load);
        }
        __syncthreads();
        const auto node_in = [&](std::uint32_t slot) {
          const std::uint32_t place = scale_below(hash(~sweep_key, slot), round.steps) + step;
          return slot * round.steps + min(place, place - round.steps);
        };
        for_each_slot(first_slot, [&](std::uint32_t slot, Crew crew) {
          decide(slot, node_in(slot), crew, round, slope, leg.temperature(i), sweep_key);
        });
        wait_for_team(cuda::memory_order_relaxed);
        publish_loads();
        for_each_slot(first_slot, [&](std::uint32_t slot, Crew crew) { apply(slot, node_in(slot), crew); });
        wait_for_team(cuda::memory_order_release);
      }
    }
    if (keeps_books && blockIdx.x == 0) ledger_.multipliers[threadIdx.x] = multiplier;
  }

  __device__ void add_up_cost() {
    const int threshold = scoring_threshold(layout_.objective);
    const std::uint32_t first = blockIdx.x * block_size + threadIdx.x;
    long long cost = 0;
    for (std::uint32_t row = first; row < layout_.narrow_count; row += gridDim.x * block_size) {
      int reaching = 0;
      for (unsigned lane = 0; lane < layout_.lanes; ++lane) {
        const uint2 counts = narrow_[std::size_t{row} * layout_.lanes + lane];
        reaching += __popc((counts.x - threshold * each_byte) & top_bits) +
                    __popc((counts.y - threshold * each_byte) & top_bits);
      }
      cost += Weight{layout_.narrow_rows[row].weight} * edge_cost(layout_.objective, reaching);
    }
    for (std::uint32_t row = first; row < layout_.wide_count; row += gridDim.x * block_size) {
      int reaching = 0;
      for (unsigned part = 0; part < layout_.parts; ++part) reaching += wide_row(row)[part] >= threshold;
      cost += Weight{layout_.wide_rows[row].weight} * edge_cost(layout_.objective, reaching);
    }
    for (unsigned span = 1; span < gpu::warp_size; span *= 2) cost += __shfl_xor_sync(gpu::all_lanes, cost, span);
    if (threadIdx.x % gpu::warp_size == 0) atomicAdd(&ledger_.cost, cost);
  }

  static constexpr std::uint32_t each_byte = 0x01010101;

 private:
  static constexpr std::uint32_t top_bits = narrow_zero * each_byte;
  static constexpr std::uint8_t unmoved = 0xff;
  static constexpr unsigned warp_bits = std::countr_zero(gpu::warp_size);

  /// Random bits for an index: a Weyl sequence through MurmurHash3's finaliser.
  static __device__ std::uint32_t hash(std::uint32_t key, std::uint32_t index) {
    std::uint32_t bits = key + index * 0x9e3779b9;
    bits = (bits ^ (bits >> 16)) * 0x85ebca6b;
    bits = (bits ^ (bits >> 13)) * 0xc2b2ae35;
    return bits ^ (bits >> 16);
  }

  __device__ int* wide_row(std::uint32_t row) const {
    return reinterpret_cast<int*>(wide_ + std::size_t{row} * layout_.lanes * quads_per_lane);
  }

  /// Calls body(slot, crew) with whole warps, so a slot may be past the last. A slot always gets the same threads:
  /// its nodes stay in their L1 cache, and only they touch its parts and origins.
  template <class Body>
  __device__ void for_each_slot(std::uint32_t first_slot, const Body& body) const {
    for (std::uint32_t slot = blockIdx.x; slot < layout_.block_slots; slot += gridDim.x)
      if (slot >= first_slot) body(slot, Crew{threadIdx.x, block_size});

    const unsigned lane = threadIdx.x % gpu::warp_size;
    const unsigned lane_bits = __ffs(layout_.lanes) - 1;
    const std::uint32_t crews = gpu::warp_size >> lane_bits;
    const std::uint32_t whole_warps = layout_.warp_slots - layout_.block_slots;
    // The blocks that had no slot above come first, and consecutive tasks go to different blocks.
    std::uint32_t task = threadIdx.x / gpu::warp_size * gridDim.x + (gridDim.x - 1 - blockIdx.x);
    for (;; task += block_size / gpu::warp_size * gridDim.x) {
      const bool is_whole = task < whole_warps;
      const std::uint32_t slot =
          is_whole ? layout_.block_slots + task : layout_.warp_slots + (task - whole_warps) * crews;
      if (slot >= layout_.slots) return;
      const unsigned size_bits = is_whole ? warp_bits : lane_bits;
      if (slot >= first_slot) body(slot + (lane >> size_bits), Crew{lane & ((1U << size_bits) - 1), 1U << size_bits});
    }
  }

  /// What a node's edges say of one thread's eight parts.
  struct Ties {
    float benefits[parts_per_lane];
    unsigned acquainted;  ///< A bit for each part that is no stranger.
  };

  /// Adds up this thread's share of the node's edges.
  __device__ void gather(const Node& node, unsigned home, Crew crew, Ties& ties) const {
    const unsigned lane_bits = __ffs(layout_.lanes) - 1;
    const unsigned lane = crew.rank & (layout_.lanes - 1);
    const unsigned stride = crew.size >> lane_bits;
    const std::uint64_t own = lane == home / parts_per_lane ? 1ULL << (home % parts_per_lane * 8) : 0;

    constexpr unsigned in_flight = 4;
    for (std::uint32_t at = node.first + (crew.rank >> lane_bits); at < node.first_wide; at += in_flight * stride) {
      Incidence edges[in_flight];
      uint2 counts[in_flight];
#pragma unroll
      for (unsigned i = 0; i < in_flight; ++i) {
        if (at + i * stride >= node.first_wide) continue;
        edges[i] = layout_.incidences[at + i * stride];
        counts[i] = __ldcg(narrow_ + (std::size_t{edges[i].row} << lane_bits) + lane);
      }
#pragma unroll
      for (unsigned i = 0; i < in_flight; ++i) {
        if (at + i * stride >= node.first_wide) break;
        const std::uint32_t others[2] = {counts[i].x - static_cast<std::uint32_t>(own),
                                         counts[i].y - static_cast<std::uint32_t>(own >> 32)};
        const auto weight = static_cast<float>(edges[i].weight);
#pragma unroll
        for (unsigned part = 0; part < parts_per_lane; ++part)
          if (others[part / 4] & narrow_zero << (part % 4 * 8)) ties.benefits[part] += weight;
      }
    }
#pragma unroll
    for (unsigned part = 0; part < parts_per_lane; ++part) ties.acquainted |= ties.benefits[part] > 0 ? 1U << part : 0;
    for (std::uint32_t at = node.first_wide + (crew.rank >> lane_bits); at < node.end; at += stride) {
      const Incidence edge = layout_.incidences[at];
      const int4* const row = wide_ + quads_per_lane * ((std::size_t{edge.row} << lane_bits) + lane);
      const int4 low = __ldcg(row);
      const int4 high = __ldcg(row + 1);
      const int counts[parts_per_lane] = {low.x, low.y, low.z, low.w, high.x, high.y, high.z, high.w};
      const WideEdge wide = layout_.wide_edges[edge.row];
#pragma unroll
      for (unsigned part = 0; part < parts_per_lane; ++part) {
        const int others = counts[part] - (lane * parts_per_lane + part == home ? 1 : 0);
        ties.benefits[part] +=
            (others >= 0 ? static_cast<float>(edge.weight) : 0) + wide.pull * static_cast<float>(others);
        ties.acquainted |= others >= wide.acquainting_count ? 1U << part : 0;
      }
    }
  }

  /// Gives the crew's first threads the sums over the whole crew. A crew's size follows from the layout alone, and so
  /// does the order of its additions; only those between warps come in any order, and they are whole numbers.
  __device__ void combine(Crew crew, unsigned first_part, Ties& ties) {
    for (unsigned span = layout_.lanes; span < min(crew.size, gpu::warp_size); span *= 2) {
      for (float& benefit : ties.benefits) benefit += __shfl_xor_sync(gpu::all_lanes, benefit, span);
      ties.acquainted |= __shfl_xor_sync(gpu::all_lanes, ties.acquainted, span);
    }
    if (crew.size < block_size) return;
#pragma unroll
    for (unsigned i = 0; i < parts_per_lane; ++i)
      if (threadIdx.x % gpu::warp_size < layout_.lanes)
        atomicAdd(&shared_.benefits[first_part + i], __float2int_rn(ties.benefits[i]));
    __syncthreads();
#pragma unroll
    for (unsigned i = 0; i < parts_per_lane; ++i)
      if (threadIdx.x < layout_.lanes) ties.benefits[i] = atomicExch(&shared_.benefits[first_part + i], 0);
    ties.acquainted = ~0U;
    __syncthreads();
  }

  /// Draws the node's part and notes the move. The counts follow in `apply`.
  __device__ void decide(std::uint32_t slot, std::uint32_t id, Crew crew, const Round& round, float slope,
                         float temperature, std::uint32_t sweep_key) {
    const bool exists = id < layout_.node_count;
    const Node node = exists ? layout_.nodes[id] : Node{.is_fixed = 1};
    const unsigned home = exists ? parts_[id] : 0;
    const unsigned lane = crew.rank & (layout_.lanes - 1);
    const unsigned first_part = lane * parts_per_lane;
    const float heat = exists ? layout_.heats[id] : 1;
    Ties ties{};
    if (!node.is_fixed) gather(node, home, crew, ties);
    combine(crew, first_part, ties);

    const HeatBath bath{slope, round.handicap(node.degree()), heat * temperature, static_cast<float>(node.weight)};
    const std::uint32_t bits = hash(sweep_key, id * parts_per_lane + lane);
    float best = -INFINITY;
#pragma unroll
    for (unsigned quad = 0; quad < quads_per_lane; ++quad) {
      if (4 * quad >= layout_.parts) break;
      const float4 draws = shared_.noise[(bits >> (16 * quad)) % (noise_starts / 4)];
      const float4 felt = reinterpret_cast<const float4*>(shared_.pressures)[quads_per_lane * lane + quad];
      const float4 apart = reinterpret_cast<const float4*>(shared_.windows)[quads_per_lane * lane + quad];
      const float windows[4] = {apart.x, apart.y, apart.z, apart.w};
      const float noise[4] = {draws.x, draws.y, draws.z, draws.w};
      const float pressures[4] = {felt.x, felt.y, felt.z, felt.w};
#pragma unroll
      for (unsigned i = 0; i < 4; ++i) {
        const unsigned part = first_part + 4 * quad + i;
        const float appeal = bath.appeal(ties.benefits[4 * quad + i], (ties.acquainted >> (4 * quad + i) & 1) == 0,
                                         pressures[i], windows[i], part == home, noise[i]);
        if (part < layout_.parts) best = fmaxf(best, __int_as_float(tagged(appeal, part)));
      }
    }
    for (unsigned span = 1; span < layout_.lanes; span *= 2)
      best = fmaxf(best, __shfl_xor_sync(gpu::all_lanes, best, span));
    __syncwarp();

    if (crew.rank != 0 || slot >= layout_.slots) return;
    const unsigned to = node.is_fixed ? home : __float_as_uint(best) % max_width;
    origins_[slot] = to == home ? unmoved : home;
    if (to == home) return;
    parts_[id] = to;
    atomicSub(&shared_.load_changes[home], node.weight);
    atomicAdd(&shared_.load_changes[to], node.weight);
  }

  __device__ void apply(std::uint32_t slot, std::uint32_t id, Crew crew) {
    if (id >= layout_.node_count) return;
    const unsigned from = origins_[slot];
    const unsigned to = parts_[id];
    const Node node = layout_.nodes[id];
    if (from == unmoved) return;
    change_counts(node, crew, [&](auto add) {
      add(from, -1);
      add(to, 1);
    });
  }

  /// Calls changes(add) for each of the node's edges, where add(part, pins) changes one count of that edge.
  template <class Changes>
  __device__ void change_counts(const Node& node, Crew crew, const Changes& changes) {
    for (std::uint32_t at = node.first + crew.rank; at < node.end; at += crew.size) {
      const std::uint32_t row = layout_.incidences[at].row;
      const bool is_wide = at >= node.first_wide;
      int* const words = is_wide ? wide_row(row) : reinterpret_cast<int*>(narrow_ + std::size_t{row} * layout_.lanes);
      changes([&](unsigned part, int pins) {
        atomicAdd(words + (is_wide ? part : part / 4), is_wide ? pins : pins * (1 << (part % 4 * 8)));
      });
    }
  }

  __device__ void publish_loads() {
    if (threadIdx.x >= max_width || shared_.load_changes[threadIdx.x] == 0) return;
    atomicAdd(&ledger_.loads[threadIdx.x], shared_.load_changes[threadIdx.x]);
    shared_.load_changes[threadIdx.x] = 0;
  }

  /// A barrier for the team. It acquires nothing, as that would empty the L1 cache; instead, all that other blocks
  /// write is read past that cache, with __ldcg.
  __device__ void wait_for_team(cuda::memory_order order) {
    __syncthreads();
    if (gridDim.x == 1) return;
    expected_arrivals_ += gridDim.x;
    if (threadIdx.x == 0) {
      const cuda::atomic_ref<unsigned, cuda::thread_scope_device> arrivals{ledger_.arrivals};
      arrivals.fetch_add(1, order);
      while (arrivals.load(cuda::memory_order_relaxed) < expected_arrivals_) continue;
    }
    __syncthreads();
  }

  const DeviceLayout& layout_;
  Shared& shared_;
  uint2* narrow_;
  int4* wide_;
  std::uint8_t* parts_;
  std::uint8_t* origins_;
  Ledger& ledger_;
  std::uint32_t key_;
  unsigned expected_arrivals_ = 0;
};

}  // namespace seedjudge::hypergraph::anneal
