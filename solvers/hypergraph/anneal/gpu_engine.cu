#include "common/system/compiler.hpp"
#include "solvers/hypergraph/anneal/gpu_kernels.cuh"

namespace seedjudge::hypergraph::anneal {
namespace {

struct Parents {
  const std::uint8_t* parts;
  const float* multipliers;
  std::uint32_t count;
};

/// Owns a batch's parents on the device.
class ParentBuffers {
 public:
  explicit ParentBuffers(std::span<const Replica> parents) : count_{static_cast<std::uint32_t>(parents.size())} {
    std::vector<std::uint8_t> parts;
    std::vector<float> multipliers;
    for (const Replica& parent : parents) {
      parts.insert(parts.end(), parent.parts.begin(), parent.parts.end());
      multipliers.insert(multipliers.end(), parent.multipliers.begin(), parent.multipliers.end());
    }
    parts_ = gpu::Buffer<std::uint8_t>{parts};
    multipliers_ = gpu::Buffer<float>{multipliers};
  }

  [[nodiscard]] Parents view() const { return {parts_.data(), multipliers_.data(), count_}; }

 private:
  gpu::Buffer<std::uint8_t> parts_;
  gpu::Buffer<float> multipliers_;
  std::uint32_t count_;
};

__global__ void __launch_bounds__(block_size) clear_rows(DeviceLayout layout, Turn turn) {
  const std::size_t first = blockIdx.x * block_size + threadIdx.x;
  const std::size_t narrow_size = std::size_t{layout.narrow_count} * layout.lanes;
  for (std::size_t i = first; i < narrow_size; i += gridDim.x * block_size) {
    const std::uint32_t word = (narrow_zero + layout.narrow_rows[i / layout.lanes].empty_count) * Team::each_byte;
    turn.narrow[blockIdx.y * narrow_size + i] = {word, word};
  }
  const std::size_t wide_size = std::size_t{layout.wide_count} * layout.lanes * quads_per_lane;
  for (std::size_t i = first; i < wide_size; i += gridDim.x * block_size) {
    const int count = layout.wide_rows[i / layout.lanes / quads_per_lane].empty_count;
    turn.wide[blockIdx.y * wide_size + i] = {count, count, count, count};
  }
}

__global__ void __launch_bounds__(block_size)
    populate(const __grid_constant__ DeviceLayout layout, Turn turn, Parents parents) {
  __shared__ Shared shared;
  const std::size_t parent = (turn.first_replica + blockIdx.y) % parents.count;
  if (blockIdx.x == 0 && threadIdx.x < max_width)
    turn.ledgers[blockIdx.y].multipliers[threadIdx.x] = parents.multipliers[parent * max_width + threadIdx.x];
  Team{layout, turn, shared}.populate(parents.parts + parent * layout.node_count);
}

__global__ void __launch_bounds__(block_size)
    run_stage(const __grid_constant__ DeviceLayout layout, Turn turn, Stage stage, float slope, Round round) {
  __shared__ Shared shared;
  Team{layout, turn, shared}.anneal(stage, slope, round);
}

__global__ void __launch_bounds__(block_size) add_up_cost(const __grid_constant__ DeviceLayout layout, Turn turn) {
  __shared__ Shared shared;
  Team{layout, turn, shared}.add_up_cost();
}

__global__ void reset_barriers(Turn turn) { turn.ledgers[threadIdx.x].arrivals = 0; }

class GpuEngine final : public Engine {
 public:
  GpuEngine(const Layout& layout, std::size_t memory)
      : layout_{layout},
        memory_{memory},
        nodes_{layout.nodes},
        incidences_{layout.incidences},
        narrow_rows_{layout.narrow_rows},
        wide_rows_{layout.wide_rows},
        wide_edges_{layout.wide_edges},
        heats_{layout.heats},
        limits_{std::span<const LoadLimits>{layout.limits}},
        noise_{std::span<const float>{gumbel_noise()}} {
    view_ = {.nodes = nodes_.data(),
             .incidences = incidences_.data(),
             .narrow_rows = narrow_rows_.data(),
             .wide_rows = wide_rows_.data(),
             .wide_edges = wide_edges_.data(),
             .heats = heats_.data(),
             .limits = limits_.data(),
             .noise = reinterpret_cast<const float4*>(noise_.data()),
             .node_count = static_cast<std::uint32_t>(nodes_.size()),
             .narrow_count = static_cast<std::uint32_t>(narrow_rows_.size()),
             .wide_count = static_cast<std::uint32_t>(wide_rows_.size()),
             .parts = layout.problem.rules.parts,
             .lanes = std::bit_ceil<std::uint32_t>(divide_up(layout.problem.rules.parts, parts_per_lane)),
             .common_weight = layout.nodes[layout.nodes.size() / 2].weight,
             .objective = layout.problem.rules.objective};
    view_.lane_bits = std::countr_zero(view_.lanes);
  }

  std::vector<Replica> run(const Batch& batch) override {
    divide_into_slots(batch.round.steps);
    const std::size_t count = batch.round.replicas;
    const ParentBuffers parents{batch.parents};
    const gpu::Buffer<std::uint8_t> parts(count * view_.node_count);
    const auto ledgers = gpu::Buffer<Ledger>::zeros(count);

    const std::size_t together = replicas_per_turn(count);
    const gpu::Buffer<uint2> narrow(2 * together * view_.narrow_count * view_.lanes);
    const gpu::Buffer<int4> wide(2 * together * view_.wide_count * view_.lanes * quads_per_lane);
    const gpu::Buffer<SlotMove> last_moves(together * view_.slots);
    Budget budget = batch.budget;
    std::size_t done = 0;
    while (done < count && (done == 0 || !budget.is_spent())) {
      const Turn turn{narrow.data(),     wide.data(),           parts.data() + done * view_.node_count,
                      last_moves.data(), ledgers.data() + done, static_cast<std::uint32_t>(done),
                      batch.seed};
      const std::size_t replicas = std::min(together, count - done);
      run_turn(batch, parents.view(), turn, replicas, budget.take(1.0 / divide_up(count - done, together)));
      done += replicas;
    }
    return survivors(batch, ledgers.download(done), parts);
  }

 private:
  /// The higher a slot's degree, the more threads it gets, so that no step waits long for one node.
  void divide_into_slots(std::uint32_t slot_size) {
    constexpr std::uint32_t most_for_lanes = 12;
    constexpr std::uint32_t most_edges_per_thread = 48;
    const std::uint32_t most_for_warp = most_edges_per_thread * gpu::warp_size / view_.lanes;
    view_.slot_size = slot_size;
    view_.block_slots = divide_up(layout_.nodes_above(most_for_warp), slot_size);
    view_.warp_slots = divide_up(layout_.nodes_above(most_for_lanes), slot_size);
    view_.slots = divide_up(view_.node_count, slot_size);
    view_.hub_slots = layout_.hubs() / slot_size;
    view_.middle_slots = std::max(view_.hub_slots, layout_.nodes_above(most_for_lanes) / slot_size);
    view_.leaf_slot = std::max<std::uint32_t>(view_.middle_slots, divide_up(layout_.nodes_above(1), slot_size));
  }

  /// Replicas run fastest while their counts fit in three fifths of the L2 cache together.
  [[nodiscard]] std::size_t replicas_per_turn(std::size_t count) const {
    const std::size_t bytes =
        view_.slots * sizeof(SlotMove) +
        2 * (view_.narrow_count + sizeof(std::int32_t) * view_.wide_count) * view_.lanes * parts_per_lane;
    const std::size_t cache = gpu::attribute(cudaDevAttrL2CacheSize) / 5 * 3;
    const std::size_t most = std::clamp<std::size_t>(std::min(cache, memory_) / bytes, 1, processors_);
    return divide_up(count, divide_up(count, most));
  }

  /// A team's barriers are slow beside a block's, so one block does all unless there is much to do.
  [[nodiscard]] unsigned team_size(std::size_t replicas) const {
    const std::size_t threads = std::size_t{view_.block_slots} * block_size +
                                std::size_t{view_.warp_slots} * gpu::warp_size +
                                std::size_t{view_.slots - view_.warp_slots} * view_.lanes;
    constexpr std::size_t most_for_one_block = block_size * 3 / 2;
    if (threads <= most_for_one_block) return 1;
    // Spread thinly, warps do not queue behind each other, but they leave less of the GPU to other cycles.
    constexpr std::size_t busy_threads_per_block = 512;
    return std::min(processors_ / replicas, divide_up(threads, busy_threads_per_block));
  }

  void run_turn(const Batch& batch, const Parents& parents, Turn turn, std::size_t replicas, const Budget& share) {
    const dim3 spread(processors_ / replicas, replicas);
    clear_rows<<<dim3(spread.x, 2 * replicas), block_size>>>(view_, turn);
    populate<<<spread, block_size>>>(view_, turn, parents);
    gpu::check_launch();

    constexpr std::size_t pins_per_stage = 1 << 28;
    constexpr std::size_t least_pins_per_sweep = 1 << 18;
    Cooling cooling{batch.round,
                    static_cast<std::uint32_t>(1 + pins_per_stage / (least_pins_per_sweep + incidences_.size())), share,
                    batch.budget};
    while (auto stage = cooling.next()) {
      if (stage->first_sweep > 0) reset_barriers<<<1, replicas>>>(turn);
      float slope = batch.slope;
      Round round = batch.round;
      void* arguments[] = {&view_, &turn, &*stage, &slope, &round};
      // A cooperative launch promises that all blocks of a team run at the same time.
      const dim3 grid(team_size(replicas), replicas);
      const auto* const kernel = reinterpret_cast<const void*>(run_stage);
      gpu::check(grid.x > 1 ? cudaLaunchCooperativeKernel(kernel, grid, block_size, arguments)
                            : cudaLaunchKernel(kernel, grid, block_size, arguments),
                 "launching the annealer");
      gpu::check(cudaStreamSynchronize(nullptr), "annealing");
    }
    add_up_cost<<<spread, block_size>>>(view_, turn);
    gpu::check_launch();
  }

  [[nodiscard]] std::vector<Replica> survivors(const Batch& batch, const std::vector<Ledger>& ledgers,
                                               const gpu::Buffer<std::uint8_t>& parts) const {
    std::vector<std::pair<double, std::size_t>> ranking;
    for (const Ledger& ledger : ledgers) {
      auto score = static_cast<double>(ledger.cost);
      for (unsigned part = 0; part < view_.parts; ++part)
        score += Pricing{batch.slope, layout_.limits[part]}.penalty(ledger.multipliers[part], ledger.loads[0][part]);
      ranking.emplace_back(score, ranking.size());
    }
    std::ranges::sort(ranking);
    ranking.resize(std::min<std::size_t>(ranking.size(), batch.round.survivors));

    std::vector<Replica> best;
    for (const auto& [score, index] : ranking) {
      best.push_back({std::vector<std::uint8_t>(view_.node_count), std::to_array(ledgers[index].multipliers), score});
      gpu::copy(best.back().parts.data(), parts.data() + index * view_.node_count, view_.node_count);
    }
    return best;
  }

  const Layout& layout_;
  std::size_t memory_;
  std::size_t processors_ = gpu::attribute(cudaDevAttrMultiProcessorCount);
  gpu::Buffer<Node> nodes_;
  gpu::Buffer<Incidence> incidences_;
  gpu::Buffer<Row> narrow_rows_;
  gpu::Buffer<Row> wide_rows_;
  gpu::Buffer<WideEdge> wide_edges_;
  gpu::Buffer<float> heats_;
  gpu::Buffer<LoadLimits> limits_;
  gpu::Buffer<float> noise_;
  DeviceLayout view_;
};

}  // namespace

std::unique_ptr<Engine> make_gpu_engine(const Layout& layout, std::size_t memory) {
  return std::make_unique<GpuEngine>(layout, memory);
}

}  // namespace seedjudge::hypergraph::anneal
