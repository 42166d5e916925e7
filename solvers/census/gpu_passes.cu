#include "challenges/census/colouring_steps.hpp"
#include "challenges/census/conflicts.hpp"
#include "common/launch.cuh"
#include "common/random.hpp"
#include "common/system/compiler.hpp"
#include "solvers/census/gpu_passes.hpp"

namespace seedjudge::census {
namespace {

constexpr unsigned block_size = 128;
constexpr unsigned most_blocks = 1 << 14;
/// Up to this many vertices, the tables of `find_conflicts` fit in registers.
constexpr int unrolled_vertices = 12;

/// A thread's conflict rows in shared memory, interleaved with those of the other threads to avoid bank conflicts.
template <class Word>
struct SharedRows {
  Word* first;

  __device__ Word& operator[](int edge) const { return first[edge * block_size]; }
};

/// Every pair of vertices gets its own code, so that each table index is a constant. The graphs of a warp have nearly
/// the same edges, so the branches seldom diverge.
template <class Word>
__device__ __forceinline__ int find_conflicts_unrolled(Word128 edges, SharedRows<Word> rows) {
  const auto for_each_edge = [edges](const auto& visit) {
#pragma unroll
    for (int v = 1; v < unrolled_vertices; ++v)
#pragma unroll
      for (int u = 0; u < v; ++u)
        if (has(static_cast<std::uint32_t>(edges >> (pairs_of(v) + u) / 32 * 32), (pairs_of(v) + u) % 32)) visit(u, v);
  };
  return find_conflicts<Word, unrolled_vertices>(for_each_edge, rows);
}

template <class Word>
__device__ __noinline__ int find_conflicts_in_loops(Word128 edges, SharedRows<Word> rows) {
  const auto for_each_edge = [edges](const auto& visit) {
#pragma unroll 1
    for (int v = 1; v < max_vertices; ++v)
      for (auto lower = static_cast<unsigned>(edges >> pairs_of(v)) % (1U << v); lower != 0; lower &= lower - 1)
        visit(__ffs(lower) - 1, v);
  };
  return find_conflicts<Word, max_vertices>(for_each_edge, rows);
}

__device__ void mark(const DeviceBatch& batch, std::uint32_t offset) {
  atomicOr(&batch.colourable[offset / marks_per_word], 1U << offset % marks_per_word);
}

/// Appends the offsets of a warp's undecided lanes contiguously, so that warps in the next pass get similar graphs.
__device__ void enqueue(const Pass& pass, bool is_open, std::uint32_t offset) {
  const unsigned open_lanes = __ballot_sync(gpu::all_lanes, is_open);
  if (open_lanes == 0) return;
  const unsigned lane = threadIdx.x % gpu::warp_size;
  std::uint32_t place = lane == 0 ? atomicAdd(&pass.counts->open, __popc(open_lanes)) : 0;
  place = __shfl_sync(gpu::all_lanes, place, 0) + __popc(open_lanes & ((1U << lane) - 1));
  if (is_open && place < pass.capacity) pass.queue[place] = offset;
}

/// Works like `first_look`, except that a range of several graphs can only be refuted, never coloured.
struct FirstLook {
  static constexpr bool is_hot = true;  ///< This pass runs often enough to justify `find_conflicts_unrolled`.
  bool is_single;

  template <class Word, class Rows>
  __device__ Finding operator()(const Subgraph<Word, Rows>& core, const Rows& /*rows*/, int colours) const {
    if (greedy_clique(core, colours + 1) != 0) return Finding::refuted;
    return is_single && colours_class_by_class(core, colours) ? Finding::colourable : Finding::open;
  }
};

struct CloserLook {
  static constexpr bool is_hot = false;
  unsigned budget;

  template <class Word, class Rows>
  __device__ Finding operator()(const Subgraph<Word, Rows>& core, const Rows& rows, int colours) const {
    if (budget == 0) return second_look(core, colours);
    ExactSearch<Word, Rows> search;
    return search.run(core, rows, colours, budget);
  }
};

template <class Word, class Look>
__global__ void __launch_bounds__(block_size) pass_kernel(DeviceBatch batch, Pass pass, Look look) {
  extern __shared__ std::uint64_t shared_rows[];
  const SharedRows<Word> rows{reinterpret_cast<Word*>(shared_rows) + threadIdx.x};
  const std::uint32_t runs = pass.count * pass.split;
  std::uint32_t refuted = 0;
  for (std::uint32_t base = blockIdx.x * block_size; base < runs; base += gridDim.x * block_size) {
    const std::uint32_t run = base + threadIdx.x;
    std::uint32_t offset = pass.end;
    if (run < runs)
      offset = (pass.inputs != nullptr ? pass.inputs[run / pass.split] : pass.begin) + run % pass.split * pass.length;
    bool is_open = false;
    if (offset < pass.end) {
      const std::uint32_t length = min(pass.length, pass.end - offset);
      const std::uint64_t rank = batch.first_rank + offset;
      const Word128 edges = batch.tree.narrow(batch.tree.root, rank, rank + length - 1).edges;
      const int size = Look::is_hot && batch.vertices <= unrolled_vertices ? find_conflicts_unrolled(edges, rows)
                                                                           : find_conflicts_in_loops(edges, rows);
      Subgraph<Word, SharedRows<Word>> core{rows, all_below<Word>(size)};
      core.peel(batch.vertices);
      const Finding finding = look(core, rows, batch.vertices);
      if (finding == Finding::colourable) mark(batch, offset);
      if (finding == Finding::refuted) refuted += length;
      is_open = finding == Finding::open;
    }
    enqueue(pass, is_open, offset);
  }
  for (unsigned distance = gpu::warp_size / 2; distance > 0; distance /= 2)
    refuted += __shfl_down_sync(gpu::all_lanes, refuted, distance);
  if (threadIdx.x % gpu::warp_size == 0 && refuted > 0) atomicAdd(&pass.counts->refuted, refuted);
}

template <class Word, class Look>
void launch_pass(const DeviceBatch& batch, const Pass& pass, Look look) {
  // Set the same limit for every launch, as other threads launch this kernel too. Turing GPUs have exactly this much.
  gpu::check(cudaFuncSetAttribute(pass_kernel<Word, Look>, cudaFuncAttributeMaxDynamicSharedMemorySize,
                                  bits_in<Word> * block_size * sizeof(Word)),
             "reserving shared memory");
  const unsigned blocks = std::min(most_blocks, divide_up(pass.count * pass.split, block_size));
  pass_kernel<Word><<<blocks, block_size, batch.edges * block_size * sizeof(Word)>>>(batch, pass, look);
  gpu::check_launch();
}

template <class Look>
void queue_pass(const DeviceBatch& batch, const Pass& pass, Look look) {
  if (batch.edges <= bits_in<std::uint32_t>) return launch_pass<std::uint32_t>(batch, pass, look);
  launch_pass<std::uint64_t>(batch, pass, look);
}

}  // namespace

void queue_first_look(const DeviceBatch& batch, const Pass& pass) {
  queue_pass(batch, pass, FirstLook{.is_single = pass.length == 1});
}

void queue_closer_look(const DeviceBatch& batch, const Pass& pass, unsigned budget) {
  queue_pass(batch, pass, CloserLook{budget});
}

void queue_marking(const DeviceBatch& batch, const std::uint32_t* offsets, std::size_t count) {
  gpu::for_each(count, [=] __device__(std::size_t index) { mark(batch, offsets[index]); });
}

void queue_tally(const DeviceBatch& batch, std::uint32_t size, std::uint32_t chunk_size, DeviceTally* tallies) {
  constexpr std::uint32_t slab = 256;  // No chunk is smaller.
  gpu::for_each(divide_up(size, slab), [=] __device__(std::size_t index) {
    const std::uint32_t begin = index * slab;
    DeviceTally sum{};
    for (std::uint32_t word = begin / marks_per_word; word < divide_up(min(size, begin + slab), marks_per_word); ++word)
      for (std::uint32_t marks = batch.colourable[word]; marks != 0;) {
        const std::uint32_t offset = marks_per_word * word + take_highest(marks);
        sum = {sum.count + 1, sum.digest + mix64(batch.first_rank + offset), max(sum.lowest_complement, ~offset)};
      }
    if (sum.count == 0) return;
    DeviceTally& tally = tallies[begin / chunk_size];
    atomicAdd(&tally.count, sum.count);
    atomicAdd(&tally.digest, sum.digest);
    atomicMax(&tally.lowest_complement, sum.lowest_complement);
  });
}

}  // namespace seedjudge::census
