#include "solvers/sparse/teams.cuh"
#include "solvers/transpose/kernels.hpp"

namespace seedjudge::transpose {
namespace {

using namespace sparse;

template <class T>
void copy_entries(const T* in, T* out, Index rows, Index cols) {
  gpu::for_each(std::size_t{rows} * cols, [=] __device__(Index at) { out[at % cols * rows + at / cols] = in[at]; });
}

constexpr Index tile_threads = 512;
constexpr Index tile_width = 64;
template <class T>
constexpr Index tile_height = 256 / sizeof(T);
/// Stores that fill only part of a 32-byte sector are slow. So each column of a tile is shifted up, by fewer than this
/// many rows, until its stretch of the result begins on a sector.
template <class T>
constexpr Index overlap_rows = 32 / sizeof(T);

/// Loads a value and prefetches the surrounding 256 bytes into L2, where the neighbouring tile will find them.
template <class T>
__device__ T load_ahead(const T* at) {
  T value;
#if __CUDA_ARCH__ >= 800
  if constexpr (sizeof(T) == 4)
    asm volatile("ld.global.nc.L2::256B.f32 %0, [%1];" : "=f"(value) : "l"(at));
  else
    asm volatile("ld.global.nc.L2::256B.f64 %0, [%1];" : "=d"(value) : "l"(at));
#else
  value = __ldg(at);
#endif
  return value;
}

/// Blocks go down the matrix before they go across, so that the result is written in long runs.
template <class T>
__global__ void __launch_bounds__(tile_threads) move_tiles(const T* in, T* out, Index rows, Index cols, Index down) {
  constexpr Index width = tile_width;
  constexpr Index height = tile_height<T>;
  constexpr Index overlap = overlap_rows<T>;
  constexpr Index rows_at_once = tile_threads / width;
  constexpr Index loads = divide_up(height + overlap, rows_at_once);
  // The spare column puts the entries of a column in different banks.
  __shared__ T tile[loads * rows_at_once][width + 1];
  // Rows above the matrix wrap around, and so fail the same test as those below it.
  const Index top = blockIdx.x % down * height - overlap;
  const Index left = blockIdx.x / down * width;

  T held[loads];
#pragma unroll
  for (Index i = 0, x = threadIdx.x % width, y = threadIdx.x / width; i < loads; ++i, y += rows_at_once)
    held[i] = top + y < rows && left + x < cols ? load_ahead(in + ((top + y) * cols + left + x)) : T{0};
#pragma unroll
  for (Index i = 0; i < loads; ++i) tile[threadIdx.x / width + i * rows_at_once][threadIdx.x % width] = held[i];
  __syncthreads();
#pragma unroll
  for (Index i = 0; i < height * width / tile_threads; ++i) {
    const Index x = threadIdx.x / height + i * (tile_threads / height);
    const Index y = threadIdx.x % height + overlap - (left + x) * rows % overlap;
    if (top + y < rows && left + x < cols) out[(left + x) * rows + top + y] = tile[y][x];
  }
}

/// Tiles would be mostly empty for a matrix with fewer rows or columns than this.
constexpr Index thinnest_tiled = 16;

/// A warp's stores are coalesced, and the cache absorbs its strided loads.
template <class T>
void move_thin(const T* in, T* out, Index rows, Index cols) {
  if (cols <= rows) {
    gpu::for_each(rows, [=] __device__(Index row) {
#pragma unroll 4
      for (Index column = 0; column < cols; ++column) out[column * rows + row] = __ldg(in + (row * cols + column));
    });
  } else {
    gpu::for_each(std::size_t{rows} * cols, [=] __device__(Index at) { out[at] = in[at % rows * cols + at / rows]; });
  }
}

}  // namespace

void transpose_through_global_memory(const DeviceMatrix& dense, const DeviceMatrix& out) {
  with_value_type(dense.precision,
                  [&]<class T>(T) { copy_entries(dense.values_as<T>(), out.values_as<T>(), dense.rows, dense.cols); });
}

void transpose_through_tiles(const DeviceMatrix& dense, const DeviceMatrix& out) {
  with_value_type(dense.precision, [&]<class T>(T) {
    if (std::min(dense.rows, dense.cols) < thinnest_tiled)
      return move_thin(dense.values_as<T>(), out.values_as<T>(), dense.rows, dense.cols);
    const Index down = divide_up(dense.rows + overlap_rows<T> - 1, tile_height<T>);
    launch(move_tiles<T>, {down * divide_up(dense.cols, tile_width), tile_threads}, dense.values_as<T>(),
           out.values_as<T>(), dense.rows, dense.cols, down);
  });
}

}  // namespace seedjudge::transpose
