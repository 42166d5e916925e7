#pragma once

#include <cuda/atomic>

#include "common/launch.cuh"
#include "solvers/hypergraph/anneal/cooling.hpp"
#include "solvers/hypergraph/anneal/engine.hpp"

// A team of blocks runs each replica; blockIdx.y picks the replica. A slot is as many neighbours in the layout's
// order as a sweep has steps, and in each step one node of every slot chooses its part.
// A replica has two copies of its counts and loads. A step reads one copy. It adds its own moves and those of the step
// before to the other, by integer atomics, so one barrier a step is enough.
// Random numbers are indexed by node and sweep, so the size of a team changes nothing.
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
  std::uint32_t lane_bits;
  std::uint32_t common_weight;  ///< What moves cost is worked out once a step for the nodes of this weight.
  Objective objective;
  std::uint32_t slot_size;
  // Slots up to these take a block, a warp, and `lanes` threads.
  std::uint32_t block_slots, warp_slots, slots;
  // The slots of hubs end at the first of these, and those of a middle degree at the second. Leaves begin at the third.
  std::uint32_t hub_slots, middle_slots, leaf_slot;
};

/// What is small about a replica.
struct Ledger {
  std::int32_t loads[2][max_width];
  float multipliers[max_width];
  unsigned long long cost;
  alignas(128) unsigned arrivals;  ///< At the team's barriers, in a cache line of its own.
};

/// What the node of a slot did in a step. From the top, it holds the node's place in the slot in 16 bits, and then the
/// parts that it came from and went to in 8 bits each.
using SlotMove = std::uint32_t;

/// The replicas that run together, each array holding one after another.
struct Turn {
  uint2* narrow;
  int4* wide;
  std::uint8_t* parts;
  SlotMove* last_moves;
  Ledger* ledgers;
  std::uint32_t first_replica;
  std::uint64_t seed;
};

/// The threads that serve one node: a block, a warp, or those that span one row. The annealer is bound by the number
/// of instructions that it issues, so each kind gets code of its own.
template <unsigned fixed_size>
struct Crew {
  static constexpr bool is_one_row = fixed_size == 0;

  __device__ static unsigned size(const DeviceLayout& layout) { return is_one_row ? layout.lanes : fixed_size; }
  __device__ static unsigned rank(const DeviceLayout& layout) { return threadIdx.x & (size(layout) - 1); }
  /// The crew reads `rows` rows at once, and this thread helps with the one numbered `row`.
  __device__ static unsigned rows(const DeviceLayout& layout) {
    return is_one_row ? 1 : fixed_size >> layout.lane_bits;
  }
  __device__ static unsigned row(const DeviceLayout& layout) {
    return is_one_row ? 0 : rank(layout) >> layout.lane_bits;
  }
};

/// Per block.
struct Shared {
  float4 noise[noise_size / 4];
  alignas(16) float pressures[max_width];
  alignas(16) float windows[max_width];
  // These two are for a node of the common weight.
  alignas(16) float entry_costs[max_width];
  float home_rebates[max_width];
  float multipliers[max_width];
  std::int32_t load_changes[max_width];
  std::int32_t last_load_changes[max_width];
  std::int32_t benefits[max_width];
};

/// One replica, as one of its threads sees it.
class Team {
 public:
  __device__ Team(const DeviceLayout& layout, const Turn& turn, Shared& shared)
      : layout_{layout},
        shared_{shared},
        narrow_{turn.narrow + 2 * narrow_size() * blockIdx.y},
        wide_{turn.wide + 2 * wide_size() * blockIdx.y},
        parts_{turn.parts + std::size_t{blockIdx.y} * layout.node_count},
        last_moves_{turn.last_moves + std::size_t{blockIdx.y} * layout.slots},
        ledger_{turn.ledgers[blockIdx.y]},
        key_{static_cast<std::uint32_t>(mix64(turn.seed + turn.first_replica + blockIdx.y))} {
    if (threadIdx.x < max_width)
      shared.load_changes[threadIdx.x] = shared.last_load_changes[threadIdx.x] = shared.benefits[threadIdx.x] = 0;
    __syncthreads();
  }

  /// Copies the parent into rows that hold no pins yet.
  __device__ void populate(const std::uint8_t* parent) {
    for_each_slot({0, layout_.slots}, [&](std::uint32_t slot, std::uint32_t, auto crew) {
      for (std::uint32_t id = slot * layout_.slot_size; id < min(layout_.node_count, (slot + 1) * layout_.slot_size);
           ++id) {
        const unsigned part = parent[id] != any_part ? parent[id] : scale_below(hash(~key_, id), layout_.parts);
        const Node node = layout_.nodes[id];
        for (unsigned copy = 0; copy < 2; ++copy) move_pins</*leaves=*/false>(node, crew, copy, part, part);
        if (crew.rank(layout_) != 0) continue;
        parts_[id] = part;
        atomicAdd(&shared_.load_changes[part], node.weight);
      }
    });
    __syncthreads();
    if (threadIdx.x < max_width)
      for (auto& loads : ledger_.loads) atomicAdd(&loads[threadIdx.x], shared_.load_changes[threadIdx.x]);
  }

  /// The two copies are equal before and after.
  __device__ void anneal(const Stage& stage, float slope, const Round& round) {
    for (unsigned i = threadIdx.x; i < noise_size / 4; i += block_size) shared_.noise[i] = layout_.noise[i];
    for_each_part([&](unsigned part) {
      shared_.multipliers[part] = ledger_.multipliers[part];
      shared_.windows[part] = Pricing{slope, layout_.limits[part]}.window();
    });

    Slots before{};
    for (std::uint32_t i = 0; i <= stage.sweeps; ++i) {
      // One step past the last sweep decides nothing, and only brings the other copy up to date.
      const bool is_past = i == stage.sweeps;
      const Slots due = is_past ? Slots{} : due_in(stage.first_sweep + i, round);
      const std::uint32_t sweep_key = hash(key_, stage.first_sweep + i);
      for (unsigned step = 0; step < (is_past ? 1 : round.steps); ++step) {
        reprice(slope, /*drifts=*/step == 0 && !is_past);
        const Slots both = Slots{min(due.first, before.first), max(due.end, before.end)};
        for_each_slot(both, [&](std::uint32_t slot, std::uint32_t first_of_warp, auto crew) {
          if (before.has(first_of_warp)) repeat_last_move(slot, crew);
          __syncwarp();
          if (!due.has(first_of_warp)) return;
          const std::uint32_t place = scale_below((slot + 1) * (sweep_key | 1), round.steps) + step;
          decide(slot, min(place, place - round.steps), crew, round, slope, stage.temperature(i), sweep_key);
        });
        end_step();
        before = due;
      }
    }
    if (blockIdx.x == 0) for_each_part([&](unsigned part) { ledger_.multipliers[part] = shared_.multipliers[part]; });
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
      for (unsigned part = 0; part < layout_.parts; ++part)
        reaching +=
            reinterpret_cast<const int*>(wide_ + std::size_t{row} * layout_.lanes * quads_per_lane)[part] >= threshold;
      cost += Weight{layout_.wide_rows[row].weight} * edge_cost(layout_.objective, reaching);
    }
    for (unsigned span = 1; span < gpu::warp_size; span *= 2) cost += __shfl_xor_sync(gpu::all_lanes, cost, span);
    if (threadIdx.x % gpu::warp_size == 0) atomicAdd(&ledger_.cost, cost);
  }

  static constexpr std::uint32_t each_byte = 0x01010101;

 private:
  static constexpr std::uint32_t top_bits = narrow_zero * each_byte;
  /// The cost of entering a part past the last.
  static constexpr float closed = 1e37F;

  /// Random bits for an index: a Weyl sequence through MurmurHash3's finaliser.
  static __device__ std::uint32_t hash(std::uint32_t key, std::uint32_t index) {
    std::uint32_t bits = key + index * 0x9e3779b9;
    bits = (bits ^ (bits >> 16)) * 0x85ebca6b;
    bits = (bits ^ (bits >> 13)) * 0xc2b2ae35;
    return bits ^ (bits >> 16);
  }

  // These are the sizes of one copy.
  __device__ std::size_t narrow_size() const { return std::size_t{layout_.narrow_count} * layout_.lanes; }
  __device__ std::size_t wide_size() const { return std::size_t{layout_.wide_count} * layout_.lanes * quads_per_lane; }

  /// A range of slots.
  struct Slots {
    std::uint32_t first, end;
    __device__ bool has(std::uint32_t slot) const { return slot >= first && slot < end; }
  };

  __device__ Slots due_in(std::uint32_t sweep, const Round& round) const {
    const std::uint32_t past_hubs = sweep % round.middle_period == 0 ? layout_.hub_slots : layout_.middle_slots;
    return {sweep % round.hub_period == 0 ? 0 : past_hubs,
            sweep % round.leaf_period == 0 ? layout_.slots : layout_.leaf_slot};
  }

  /// The first warp of each block looks after the loads and prices.
  template <class Body>
  __device__ void for_each_part(const Body& body) const {
    if (threadIdx.x >= gpu::warp_size) return;
    body(threadIdx.x);
    body(threadIdx.x + gpu::warp_size);
  }

  __device__ void reprice(float slope, bool drifts) {
    for_each_part([&](unsigned part) {
      const Pricing pricing{slope, layout_.limits[part]};
      const std::int32_t load = __ldcg(&ledger_.loads[read_][part]);
      if (drifts) shared_.multipliers[part] = pricing.drifted(shared_.multipliers[part], load);
      const float pressure = shared_.pressures[part] = pricing.pressure(shared_.multipliers[part], load);
      const auto weight = static_cast<float>(layout_.common_weight);
      shared_.entry_costs[part] =
          part < layout_.parts ? cost_of_room(weight, slope, pressure, pricing.window(), false) : closed;
      shared_.home_rebates[part] = home_rebate(weight, slope, pressure, pricing.window());
    });
    __syncthreads();
  }

  /// Calls body(slot, the first slot of its warp, crew) for the warps whose first slot is in the range, so a slot may
  /// be past the last. A slot always gets the same threads. Its nodes therefore stay in their L1 cache, and no other
  /// thread touches its parts or its last move.
  template <class Body>
  __device__ void for_each_slot(Slots slots, const Body& body) const {
    for (std::uint32_t slot = blockIdx.x; slot < layout_.block_slots; slot += gridDim.x)
      if (slots.has(slot)) body(slot, slot, Crew<block_size>{});

    // The blocks that had no slot above come first, and consecutive tasks go to different blocks.
    const std::uint32_t warps = block_size / gpu::warp_size * gridDim.x;
    std::uint32_t slot = layout_.block_slots + threadIdx.x / gpu::warp_size * gridDim.x + (gridDim.x - 1 - blockIdx.x);
    for (; slot < layout_.warp_slots; slot += warps)
      if (slots.has(slot)) body(slot, slot, Crew<gpu::warp_size>{});

    const std::uint32_t crews = gpu::warp_size >> layout_.lane_bits;
    const std::uint32_t crew = threadIdx.x % gpu::warp_size >> layout_.lane_bits;
    for (slot = layout_.warp_slots + (slot - layout_.warp_slots) * crews; slot < slots.end; slot += warps * crews)
      if (slot >= slots.first) body(slot + crew, slot, Crew<0>{});
  }

  /// What a node's edges say of one thread's eight parts.
  struct Ties {
    float benefits[parts_per_lane];
    unsigned adjacent;  ///< A bit for each part that the node has an edge to. It is only kept if it has a penalty.

    /// Adds to the parts whose bits are set.
    __device__ void add(unsigned bits, float amount) {
#pragma unroll
      for (unsigned part = 0; part < parts_per_lane; ++part)
        if (bits >> part & 1) benefits[part] += amount;
    }
  };

  __device__ unsigned lane() const { return threadIdx.x & (layout_.lanes - 1); }
  /// The part as a bit among this thread's eight. The eight are all clear if it is not one of them.
  __device__ unsigned bit_of(unsigned part) const {
    return part / parts_per_lane == lane() ? 1U << part % parts_per_lane : 0;
  }

  /// Adds up this thread's share of the node's edges with narrow rows.
  template <class Crew>
  __device__ void gather_narrow(const Node& node, unsigned home, Crew crew, Ties& ties) const {
    const unsigned stride = crew.rows(layout_);
    const std::uint32_t own_byte = 1U << (home % 4 * 8);
    const uint2 own{home / 4 == 2 * lane() ? own_byte : 0, home / 4 == 2 * lane() + 1 ? own_byte : 0};
    const auto* const rows = reinterpret_cast<const char*>(narrow_ + read_ * narrow_size() + lane());
    const std::uint32_t row_bytes = layout_.lanes * sizeof(uint2);

    constexpr unsigned in_flight = 4;
#pragma unroll 1
    for (std::uint32_t at = node.first + crew.row(layout_); at < node.first_wide; at += in_flight * stride) {
      const Incidence* const first = layout_.incidences + at;
      const std::uint32_t left = node.first_wide - at;
      Incidence edges[in_flight];
      uint2 counts[in_flight];
#pragma unroll
      for (unsigned i = 0; i < in_flight; ++i) {
        if (i * stride >= left) continue;
        edges[i] = first[i * stride];
        counts[i] = __ldcg(reinterpret_cast<const uint2*>(rows + std::size_t{edges[i].row} * row_bytes));
      }
#pragma unroll
      for (unsigned i = 0; i < in_flight; ++i) {
        if (i * stride >= left) break;
        const std::uint32_t others[2] = {counts[i].x - own.x, counts[i].y - own.y};
        const auto weight = static_cast<float>(edges[i].weight);
#pragma unroll
        for (unsigned part = 0; part < parts_per_lane; ++part)
          if (others[part / 4] & narrow_zero << (part % 4 * 8)) ties.benefits[part] += weight;
      }
    }
  }

  /// The same for wide rows. The node's own pin is counted in at first, and taken out at the end.
  template <class Crew>
  __device__ void gather_wide(const Node& node, unsigned home, Crew crew, bool has_penalty, Ties& ties) const {
    float own_benefit = 0;
#pragma unroll 1
    for (std::uint32_t at = node.first_wide + crew.row(layout_); at < node.end; at += crew.rows(layout_)) {
      const Incidence edge = layout_.incidences[at];
      const int4* const row = wide_ + read_ * wide_size() + std::size_t{edge.row} * (layout_.lanes * quads_per_lane);
      const int4 low = __ldcg(row + quads_per_lane * lane());
      const int4 high = __ldcg(row + quads_per_lane * lane() + 1);
      const int at_home = __ldcg(reinterpret_cast<const int*>(row) + home);
      const int counts[parts_per_lane] = {low.x, low.y, low.z, low.w, high.x, high.y, high.z, high.w};
      const WideEdge wide = layout_.wide_edges[edge.row];
      const auto weight = static_cast<float>(edge.weight);
      own_benefit += wide.pull + (at_home == 0 ? weight : 0);
#pragma unroll
      for (unsigned part = 0; part < parts_per_lane; ++part)
        if (counts[part] >= 0) ties.benefits[part] += weight;
      if (wide.pull == 0 && !has_penalty) continue;
#pragma unroll
      for (unsigned part = 0; part < parts_per_lane; ++part) {
        ties.benefits[part] = fmaf(wide.pull, static_cast<float>(counts[part]), ties.benefits[part]);
        ties.adjacent |= counts[part] >= wide.adjacent_count ? 1U << part : 0;
      }
    }
    ties.add(bit_of(home), -own_benefit);
  }

  /// Gives each thread the sums over its whole crew. A crew's size follows from the layout alone, and so does the
  /// order of its additions. Only those between warps come in any order, and they are whole numbers.
  template <unsigned crew_size>
  __device__ void combine(Crew<crew_size> crew, Ties& ties) {
    for (unsigned span = layout_.lanes; !crew.is_one_row && span < gpu::warp_size; span *= 2) {
      for (float& benefit : ties.benefits) benefit += __shfl_xor_sync(gpu::all_lanes, benefit, span);
      ties.adjacent |= __shfl_xor_sync(gpu::all_lanes, ties.adjacent, span);
    }
    if constexpr (crew_size == block_size) combine_warps(ties);
  }

  __device__ void combine_warps(Ties& ties) {
    std::int32_t* const sums = shared_.benefits + lane() * parts_per_lane;
#pragma unroll
    for (unsigned i = 0; i < parts_per_lane; ++i)
      if (threadIdx.x % gpu::warp_size < layout_.lanes) atomicAdd(&sums[i], __float2int_rn(ties.benefits[i]));
    __syncthreads();
#pragma unroll
    for (unsigned i = 0; i < parts_per_lane; ++i) ties.benefits[i] = sums[i];
    ties.adjacent = ~0U;
    __syncthreads();
    if (threadIdx.x < max_width) shared_.benefits[threadIdx.x] = 0;
    __syncthreads();
  }

  /// How much less room costs a node at home than it would cost a newcomer.
  static __device__ float home_rebate(float weight, float slope, float pressure, float window) {
    return cost_of_room(weight, slope, pressure, window, false) - cost_of_room(weight, slope, pressure, window, true);
  }

  /// Takes the cost of room off the benefits.
  __device__ void charge_for_room(std::uint32_t node_weight, unsigned home, float slope, Ties& ties) const {
    const unsigned first_part = lane() * parts_per_lane;
    if (node_weight == layout_.common_weight) {
#pragma unroll
      for (unsigned i = 0; i < parts_per_lane; ++i) ties.benefits[i] -= shared_.entry_costs[first_part + i];
      ties.add(bit_of(home), shared_.home_rebates[home]);
      return;
    }
    const auto weight = static_cast<float>(node_weight);
#pragma unroll
    for (unsigned i = 0; i < parts_per_lane; ++i) {
      const unsigned part = first_part + i;
      const float cost = cost_of_room(weight, slope, shared_.pressures[part], shared_.windows[part], false);
      ties.benefits[i] -= part < layout_.parts ? cost : closed;
    }
    ties.add(bit_of(home), home_rebate(weight, slope, shared_.pressures[home], shared_.windows[home]));
  }

  /// The part whose gain is highest after noise is added.
  __device__ unsigned draw_part(const Ties& ties, float temperature, std::uint32_t bits) const {
    float best = -INFINITY;
#pragma unroll
    for (unsigned quad = 0; quad < quads_per_lane; ++quad) {
      // The lanes read neighbouring entries, which lie in different banks.
      const float4 draws = shared_.noise[(bits >> (16 * quad)) % (noise_starts / 4) + lane()];
      const float noise[4] = {draws.x, draws.y, draws.z, draws.w};
#pragma unroll
      for (unsigned i = 0; i < 4; ++i)
        best =
            fmaxf(best, __int_as_float(tagged(fmaf(temperature, noise[i], ties.benefits[4 * quad + i]), 4 * quad + i)));
    }
    best = __uint_as_float(__float_as_uint(best) | lane() * parts_per_lane);
#pragma unroll
    for (unsigned span = 1; span < max_width / parts_per_lane; span *= 2)
      best = fmaxf(best, __shfl_xor_sync(gpu::all_lanes, best, span & (layout_.lanes - 1)));
    return __float_as_uint(best) % max_width;
  }

  /// Draws the node's part, and makes the move in the copy that the next step will read.
  template <class Crew>
  __device__ void decide(std::uint32_t slot, std::uint32_t place, Crew crew, const Round& round, float slope,
                         float full_temperature, std::uint32_t sweep_key) {
    const std::uint32_t wanted = slot * round.steps + place;
    const std::uint32_t id = min(wanted, layout_.node_count - 1);
    const Node node = layout_.nodes[id];
    const bool is_free = id == wanted && !node.is_fixed;
    const unsigned home = is_free ? parts_[id] : 0;
    const float temperature = full_temperature * layout_.heats[id];
    const float penalty = round.penalty_for(node.degree());

    Ties ties{};
    if (is_free) {
      gather_narrow(node, home, crew, ties);
      if (penalty != 0) {
#pragma unroll
        for (unsigned part = 0; part < parts_per_lane; ++part)
          ties.adjacent |= ties.benefits[part] > 0 ? 1U << part : 0;
      }
      if (node.first_wide != node.end) gather_wide(node, home, crew, penalty != 0, ties);
    }
    __syncwarp();
    combine(crew, ties);
    if (penalty != 0) ties.add(~ties.adjacent, -penalty * temperature);
    charge_for_room(node.weight, home, slope, ties);
    __syncwarp();
    const unsigned drawn = draw_part(ties, temperature, hash(sweep_key, id));

    const unsigned to = is_free ? drawn : home;
    const bool leads = crew.rank(layout_) == 0;
    if (leads && slot < layout_.slots) last_moves_[slot] = place << 16 | home << 8 | to;
    if (to != home) {
      move_pins(node, crew, 1 - read_, home, to);
      if (leads) {
        parts_[id] = to;
        atomicSub(&shared_.load_changes[home], node.weight);
        atomicAdd(&shared_.load_changes[to], node.weight);
      }
    }
    __syncwarp();
  }

  template <class Crew>
  __device__ void repeat_last_move(std::uint32_t slot, Crew crew) {
    const SlotMove move = slot < layout_.slots ? last_moves_[slot] : 0;
    const unsigned from = move >> 8 & 0xff;
    const unsigned to = move & 0xff;
    if (from != to) move_pins(layout_.nodes[slot * layout_.slot_size + (move >> 16)], crew, 1 - read_, from, to);
  }

  /// Adds the node's pins to one part in a copy of the counts and, if it `leaves`, takes them out of another.
  template <bool leaves = true, class Crew>
  __device__ void move_pins(Node node, Crew crew, unsigned copy, unsigned from, unsigned to) {
    std::uint32_t at = node.first + crew.rank(layout_);
    int* const narrow = reinterpret_cast<int*>(narrow_ + copy * narrow_size());
#pragma unroll 1
    for (; at < node.first_wide; at += crew.size(layout_)) {
      int* const words = narrow + std::size_t{layout_.incidences[at].row} * (2 * layout_.lanes);
      if (leaves) atomicAdd(words + from / 4, -(1 << (from % 4 * 8)));
      atomicAdd(words + to / 4, 1 << (to % 4 * 8));
    }
    int* const wide = reinterpret_cast<int*>(wide_ + copy * wide_size());
#pragma unroll 1
    for (; at < node.end; at += crew.size(layout_)) {
      int* const counts = wide + std::size_t{layout_.incidences[at].row} * (parts_per_lane * layout_.lanes);
      if (leaves) atomicAdd(counts + from, -1);
      atomicAdd(counts + to, 1);
    }
  }

  /// Publishes the block's changes of load, waits for the team, and swaps the copies. Only the first warp waits here;
  /// the others wait for it in `reprice`. The barrier acquires nothing, as that would empty the L1 cache. Instead, all
  /// that other blocks write is read past that cache, with __ldcg.
  __device__ void end_step() {
    __syncthreads();
    read_ = 1 - read_;
    expected_arrivals_ += gridDim.x;
    if (threadIdx.x >= gpu::warp_size) return;
    for_each_part([&](unsigned part) {
      const std::int32_t change = shared_.load_changes[part];
      const std::int32_t both = change + shared_.last_load_changes[part];
      if (both != 0) atomicAdd(&ledger_.loads[read_][part], both);
      shared_.last_load_changes[part] = change;
      shared_.load_changes[part] = 0;
    });
    __syncwarp();
    if (gridDim.x > 1 && threadIdx.x == 0) {
      const cuda::atomic_ref<unsigned, cuda::thread_scope_device> arrivals{ledger_.arrivals};
      arrivals.fetch_add(1, cuda::memory_order_release);
      while (arrivals.load(cuda::memory_order_relaxed) < expected_arrivals_) continue;
    }
    __syncwarp();
  }

  const DeviceLayout& layout_;
  Shared& shared_;
  uint2* narrow_;
  int4* wide_;
  std::uint8_t* parts_;
  SlotMove* last_moves_;
  Ledger& ledger_;
  std::uint32_t key_;
  unsigned read_ = 0;  ///< The copy that this step reads.
  unsigned expected_arrivals_ = 0;
};

}  // namespace seedjudge::hypergraph::anneal
