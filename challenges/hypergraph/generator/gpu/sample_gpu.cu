#include <curand_kernel.h>

#include "challenges/hypergraph/generator/batches.hpp"
#include "challenges/hypergraph/generator/filter.hpp"
#include "challenges/hypergraph/generator/gpu/gpu_math.cuh"
#include "challenges/hypergraph/generator/reservoir.hpp"
#include "challenges/hypergraph/generator/sample.hpp"
#include "common/launch.cuh"

namespace seedjudge::hypergraph {
namespace {

using gpu::warp_size;

struct Stream {
  __device__ std::uint32_t operator()() { return curand(&state); }

  curandStateXORWOW_t state;
};

__device__ __noinline__ Stream open_stream(std::uint64_t seed, std::uint32_t index) {
  Stream stream;
  curand_init(seed, index, 0, &stream.state);
  return stream;
}

// The results of the draws that come before pins are sampled.
struct Outline {
  gpu::Buffer<std::uint32_t> node_weights;
  gpu::Buffer<PendingEdge> edges;
  gpu::Buffer<Stream> pin_streams;
};

Outline draw_outline(const Recipe& recipe, GpuMath math) {
  Outline outline{gpu::Buffer<std::uint32_t>(recipe.size), gpu::Buffer<PendingEdge>(recipe.size),
                  gpu::Buffer<Stream>(recipe.size)};
  gpu::for_each(recipe.size, [recipe, math, weights = outline.node_weights.data(), edges = outline.edges.data(),
                              pin_streams = outline.pin_streams.data()] __device__(EdgeId id) {
    weights[id] = recipe.node_weight(math, open_stream(recipe.weight_seed, id)());
    const std::uint32_t size = recipe.edge_size(math, open_stream(recipe.size_seed, id)());
    Stream stream = open_stream(recipe.pin_seed, id);
    edges[id] = {id, recipe.choose_group(math, size, stream), size};
    pin_streams[id] = stream;
  });
  return outline;
}

// A warp's current nodes, and each lane's draws for them.
struct alignas(16) Chunk {
  std::uint32_t shifts[warp_size];
  std::uint32_t weights[warp_size];
  std::uint32_t gaps[chunk_nodes][warp_size];
};

// Returns a bit for each node that passes the filter. Hits are only recorded here, which keeps the draws free of
// branches and lets all lanes with a hit update their reservoirs together.
__device__ __forceinline__ std::uint32_t draw_chunk(Stream& stream, std::uint32_t reach, Chunk& chunk) {
  std::uint32_t gaps[chunk_nodes];
  std::uint32_t nearest = unlimited_reach;
#pragma unroll
  for (std::uint32_t i = 0; i < chunk_nodes; ++i) {
    gaps[i] = ~stream();
    nearest = min(nearest, gaps[i] >> chunk.shifts[i]);
  }
  if (nearest > reach) return 0;
  std::uint32_t hits = 0;
#pragma unroll
  for (std::uint32_t i = 0; i < chunk_nodes; ++i) {
    chunk.gaps[i][threadIdx.x] = gaps[i];
    if ((gaps[i] >> chunk.shifts[i]) <= reach) hits |= 1U << i;
  }
  return hits;
}

struct PinJob {
  GpuMath math;
  const std::uint32_t* node_weights;
  const Stream* streams;
  const PendingEdge* edges;
  const std::uint32_t* offsets;
  NodeId* pins;
};

// Each warp takes one batch, and each lane one edge. A batch has at most `max_edge_size` pins, which bounds both its
// shared memory and its sequential reservoir updates.
__global__ void __launch_bounds__(warp_size) draw_pins(PinJob job, const Batch* batches) {
  __shared__ Slot batch_slots[max_edge_size];
  __shared__ Chunk chunk;
  const Batch batch = batches[blockIdx.x];
  const PendingEdge* edges = job.edges + batch.first_edge;
  const std::uint32_t lane = threadIdx.x;
  const bool has_edge = lane < batch.edge_count;
  const PendingEdge edge = edges[has_edge ? lane : 0];
  Slot* slots = batch_slots;
  for (std::uint32_t before = 0; has_edge && before < lane; ++before) slots += edges[before].size;

  Reservoir reservoir{slots, edge.size};
  Stream stream = job.streams[edge.id];
  std::uint32_t reach = has_edge ? unlimited_reach : 0;
  const NodeId end = batch.nodes.first + batch.nodes.count;
  const auto weight_in_chunk = [&](NodeId first) { return job.node_weights[min(first + lane, end - 1)]; };
  std::uint32_t weight = weight_in_chunk(batch.nodes.first);
  for (NodeId first = batch.nodes.first; first < end; first += chunk_nodes) {
    __syncwarp();
    chunk.weights[lane] = weight;
    chunk.shifts[lane] = shift_of(weight);
    __syncwarp();
    weight = weight_in_chunk(first + chunk_nodes);  // Load early, so that the draws hide the latency.
    std::uint32_t hits = draw_chunk(stream, reach, chunk);
    if (hits == 0 || !has_edge) continue;
    for (hits &= nodes_before(end, first); hits != 0; hits &= hits - 1) {
      const std::uint32_t i = __ffs(hits) - 1;
      const float inverse_weight = job.math.rcp(static_cast<float>(chunk.weights[i]));
      reservoir.offer({key_of(job.math, ~chunk.gaps[i][lane], inverse_weight), first + i});
    }
    reach = reach_of(reservoir.key_to_beat());
  }

  NodeId* pins = job.pins + job.offsets[edge.id];
  for (std::uint32_t pin = 0; has_edge && pin < edge.size; ++pin) pins[pin] = slots[pin].node;
}

GpuFunctions choose_functions(const Checksums& hardware, Progress& progress) {
  if (match_the_model(hardware)) return GpuFunctions::hardware;
  progress.warn("this GPU's approximate lg2, ex2 or rcp differs from Hopper's, so the generator emulates them");
  return GpuFunctions::model;
}

}  // namespace

Sample sample_on_gpu(const Recipe& recipe, Progress& progress, const Checksums& hardware) {
  const auto tables = upload_tables(choose_functions(hardware, progress));
  const GpuMath math{tables.data()};
  const Outline outline = draw_outline(recipe, math);
  const std::vector<PendingEdge> edges = outline.edges.download();
  Sample sample{.node_weights = outline.node_weights.download(), .pins = {.offsets = pin_offsets(edges)}};

  const BatchPlan plan = plan_batches(recipe, edges, warp_size, max_edge_size);
  const gpu::Buffer planned_edges{plan.edges};
  const gpu::Buffer batches{plan.batches};
  const gpu::Buffer offsets{sample.pins.offsets};
  const gpu::Buffer<NodeId> pins(sample.pins.offsets.back());
  const PinJob job{
      math, outline.node_weights.data(), outline.pin_streams.data(), planned_edges.data(), offsets.data(), pins.data()};

  // Only instances larger than TIG's need several launches, which lets them report progress.
  constexpr std::size_t max_draws_per_launch = std::size_t{1} << 38;
  const std::size_t batches_per_launch = max_draws_per_launch / warp_size / recipe.size;
  for (std::size_t done = 0; done < batches.size();) {
    const std::size_t count = std::min(batches_per_launch, batches.size() - done);
    draw_pins<<<count, warp_size>>>(job, batches.data() + done);
    gpu::check_launch();
    sample.pins.ids.resize(pins.size());  // The host pays for its page faults while the GPU works.
    gpu::synchronize();
    done += count;
    progress.update(sampling_activity, static_cast<double>(done) / batches.size());
  }
  gpu::copy(sample.pins.ids.data(), pins.data(), pins.size() * sizeof(NodeId));
  return sample;
}

}  // namespace seedjudge::hypergraph
