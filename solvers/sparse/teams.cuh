#pragma once

#include <algorithm>
#include <mutex>

#include "common/launch.cuh"
#include "common/system/compiler.hpp"
#include "solvers/sparse/extent.hpp"

// Collective operations of a team, which is a warp or a block. Every thread of the team must make each call.
namespace seedjudge::sparse {

using gpu::all_lanes;
using gpu::warp_size;

inline constexpr Index no_index = ~Index{0};
inline constexpr Index most_block_threads = 1024;

/// For `__launch_bounds__`: the number of blocks that puts `wanted` threads on a multiprocessor, or as many as it
/// supports.
constexpr Index resident_blocks(Index block_threads, Index wanted) {
#if __CUDA_ARCH__ == 750
  constexpr Index most = 1024;
#elif __CUDA_ARCH__ == 800 || __CUDA_ARCH__ == 900 || __CUDA_ARCH__ == 1000
  constexpr Index most = 2048;
#else
  constexpr Index most = 1536;
#endif
  return std::min(wanted, most) / block_threads;
}

struct Warp {
  __device__ static Index rank() { return threadIdx.x % warp_size; }
  __device__ static Index size() { return warp_size; }
  __device__ static void sync() { __syncwarp(); }
  /// The shuffle tells the compiler that all lanes agree, which saves registers and checks for divergence.
  __device__ static Index in_block() { return __shfl_sync(all_lanes, threadIdx.x / warp_size, 0); }
  __device__ static Index in_grid() { return blockIdx.x * (blockDim.x / warp_size) + in_block(); }
};

struct Block {
  __device__ static Index rank() { return threadIdx.x; }
  __device__ static Index size() { return blockDim.x; }
  __device__ static void sync() { __syncthreads(); }
};

/// The sums of a value over the threads before this one, and over the whole team.
template <class T>
struct Sums {
  T before;
  T total;
};

__device__ inline Index bits_below(Index mask, Index place) { return __popc(mask & ((1U << place) - 1)); }

__device__ inline Index bit_width(Index value) { return 32 - __clz(value); }

__device__ inline Sums<Index> warp_count(bool flag) {
  const unsigned flags = __ballot_sync(all_lanes, flag);
  return {bits_below(flags, Warp::rank()), static_cast<Index>(__popc(flags))};
}

#if __CUDA_ARCH__ >= 800
__device__ inline Index warp_or(Index bits) { return __reduce_or_sync(all_lanes, bits); }
__device__ inline Index warp_total(Index value) { return __reduce_add_sync(all_lanes, value); }
__device__ inline Index warp_max(Index value) { return __reduce_max_sync(all_lanes, value); }
#else
/// Turing has no instruction for this.
template <class Combine>
__device__ Index warp_reduce(Index value, Combine combine) {
  for (Index gap = 1; gap < warp_size; gap *= 2) value = combine(value, __shfl_xor_sync(all_lanes, value, gap));
  return value;
}
__device__ inline Index warp_or(Index bits) {
  return warp_reduce(bits, [](Index a, Index b) { return a | b; });
}
__device__ inline Index warp_total(Index value) {
  return warp_reduce(value, [](Index a, Index b) { return a + b; });
}
__device__ inline Index warp_max(Index value) {
  return warp_reduce(value, [](Index a, Index b) { return max(a, b); });
}
#endif

template <class T>
__device__ Sums<T> warp_sums(T value) {
  T through = value;
  for (Index gap = 1; gap < warp_size; gap *= 2)
    if (const T earlier = __shfl_up_sync(all_lanes, through, gap); Warp::rank() >= gap) through += earlier;
  return {through - value, __shfl_sync(all_lanes, through, warp_size - 1)};
}

/// This also synchronises the block.
template <class T>
__device__ Sums<T> block_sums(T value) {
  __shared__ T warp_totals[warp_size];
  const Sums<T> within = warp_sums(value);
  const Index warp = threadIdx.x / warp_size;
  __syncthreads();
  if (Warp::rank() == 0) warp_totals[warp] = within.total;
  __syncthreads();
  const Sums<T> across = warp_sums(Warp::rank() < blockDim.x / warp_size ? warp_totals[Warp::rank()] : T{0});
  return {__shfl_sync(all_lanes, across.before, warp) + within.before, across.total};
}

/// The same with only one barrier. No thread may still be using `warp_totals`.
template <Index Warps>
__device__ Sums<Index> block_sums(Index value, Index (&warp_totals)[Warps]) {
  const Index before = warp_sums(value).before;
  const Index warp = threadIdx.x / warp_size;
  if (Warp::rank() == warp_size - 1) warp_totals[warp] = before + value;
  __syncthreads();
  const Index total = Warp::rank() < Warps ? warp_totals[Warp::rank()] : 0;
  return {warp_total(Warp::rank() < warp ? total : 0) + before, warp_total(total)};
}

__device__ inline Index team_total(Warp /*team*/, Index value) { return warp_total(value); }
__device__ inline Index team_total(Block /*team*/, Index value) { return block_sums(value).total; }
__device__ inline Index team_max(Warp /*team*/, Index value) { return warp_max(value); }
__device__ inline Index team_max(Block /*team*/, Index value) {
  __shared__ Index warp_maxima[warp_size];
  value = warp_max(value);
  __syncthreads();
  if (Warp::rank() == 0) warp_maxima[threadIdx.x / warp_size] = value;
  __syncthreads();
  return warp_max(Warp::rank() < blockDim.x / warp_size ? warp_maxima[Warp::rank()] : 0);
}
__device__ inline Sums<Index> team_count(Warp /*team*/, bool flag) { return warp_count(flag); }
__device__ inline Sums<Index> team_count(Block /*team*/, bool flag) { return block_sums<Index>(flag); }

/// Binary search for the first index below `count` at which `reached` holds, or `count` if there is none. Once
/// `reached` holds, it must hold for all later indices.
template <class Reached>
__device__ Index first_where(Index count, Reached reached) {
  Index low = 0;
  while (low < count) {
    const Index middle = (low + count) / 2;
    if (reached(middle))
      count = middle;
    else
      low = middle + 1;
  }
  return low;
}

/// The same search with one probe per lane, which takes a fifth of the steps.
template <class Reached>
__device__ Index warp_first_where(Index count, Reached reached) {
  Index low = 0;
  while (low < count) {
    const Index stride = divide_up(count - low, warp_size);
    const Index probe = low + (Warp::rank() + 1) * stride - 1;
    low += stride * warp_count(probe < count && !reached(probe)).total;
    count = min(count, low + stride - 1);
  }
  return low;
}

template <class T>
__device__ T* dynamic_shared() {
  extern __shared__ uint4 dynamic_shared_memory[];
  return reinterpret_cast<T*>(dynamic_shared_memory);
}

struct Grid {
  [[nodiscard]] Grid on(cudaStream_t other) const { return {blocks, threads, shared_bytes, other}; }

  Index blocks;
  Index threads;
  std::size_t shared_bytes = 0;
  cudaStream_t stream = nullptr;
};

inline constexpr Index warps_per_block = 4;

inline Grid warp_for_each(Index count, std::size_t shared_bytes = 0) {
  return {divide_up(count, warps_per_block), warps_per_block * warp_size, shared_bytes};
}

/// The most shared memory that a block can have.
inline std::size_t shared_memory_limit() { return gpu::attribute(cudaDevAttrMaxSharedMemoryPerBlockOptin); }

/// The grid size for a kernel whose blocks loop over the work.
inline Index blocks_to_fill_gpu() {
  constexpr Index per_multiprocessor = 4;
  return per_multiprocessor * gpu::attribute(cudaDevAttrMultiProcessorCount);
}

/// A kernel's shared memory limit is process-wide. This keeps other threads from lowering it before the launch.
inline std::mutex shared_memory_mutex;

/// Skips an empty grid, and asks for more shared memory than the default where that is needed.
template <class... Parameters, class... Arguments>
void launch(void (*kernel)(Parameters...), Grid grid, Arguments... arguments) {
  constexpr std::size_t always_granted = 24 << 10;
  if (grid.blocks == 0) return;
  std::unique_lock lock{shared_memory_mutex, std::defer_lock};
  if (grid.shared_bytes > always_granted) {
    lock.lock();
    gpu::check(cudaFuncSetAttribute(kernel, cudaFuncAttributeMaxDynamicSharedMemorySize, grid.shared_bytes),
               "reserving shared memory");
  }
  kernel<<<grid.blocks, grid.threads, grid.shared_bytes, grid.stream>>>(arguments...);
  gpu::check_launch();
}

}  // namespace seedjudge::sparse
