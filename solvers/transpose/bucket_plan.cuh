#pragma once

#include "solvers/sparse/device_matrix.hpp"
#include "solvers/transpose/tile_sorter.cuh"

// Cuts a matrix's entries into tiles, and its columns into buckets that should each hold a little less than a tile.
namespace seedjudge::transpose {

/// An entry's row within its tile and its column within its bucket are packed into one word.
inline constexpr Index bucket_width_bits = 15;
/// This many rows count as one entry of a tile, which limits the number of empty rows in it.
inline constexpr Index rows_per_place = 16;
static_assert(rows_per_place * (tile_size + 1) < 1U << (32 - bucket_width_bits));

struct TileStart {
  Index row;
  Index entry;
};

/// Maps columns to buckets by a piecewise linear function, which rises faster where a sample found more entries.
struct BucketMap {
  static constexpr Index segments = sort_threads;
  static constexpr Index fraction_bits = 16;

  /// Scales a column from [0, cols) to [0, 2^32).
  [[nodiscard]] __device__ Index position(Index column) const { return column * scale >> 31; }
  [[nodiscard]] __device__ Index segment(Index column) const { return position(column) >> (32 - most_digit_bits); }
  __device__ Index operator()(Index column) const {
    const uint2 knot = knots[segment(column)];
    return (knot.x + __umulhi(knot.y, position(column) << most_digit_bits)) >> fraction_bits;
  }

  uint2* knots;  ///< The height at a segment's start, and the rise to its end.
  std::uint64_t scale;
};

struct BucketPlan {
  /// Works out the sizes, and leaves the arrays to the caller.
  explicit BucketPlan(const Shape& shape)
      : tiles{divide_up(shape.entries + shape.rows / rows_per_place, tile_size)},
        shared_buckets{divide_up(shape.entries, tile_size * 85 / 100)},
        // An eighth more allows for rounding.
        least_rise{(divide_up(shape.cols, BucketMap::segments) << (BucketMap::fraction_bits - bucket_width_bits)) * 9 /
                   8},
        buckets{shared_buckets + (BucketMap::segments * least_rise >> BucketMap::fraction_bits) + 1},
        map{nullptr, (std::uint64_t{1} << 63) / shape.cols} {}

  Index tiles;
  Index shared_buckets;  ///< The segments share these buckets in proportion to their entries.
  Index least_rise;      ///< Every segment also rises by this, which bounds a bucket's width.
  Index buckets;
  BucketMap map;
  TileStart* tile_starts = nullptr;  ///< This array and the next have an extra element for the end.
  Index* first_columns = nullptr;
};

inline constexpr Index sampling_blocks = 64;
inline constexpr Index sample_counts = sampling_blocks * BucketMap::segments;

/// Warps look at evenly spaced stretches of the entries. Each block stores its own counts.
__global__ void __launch_bounds__(BucketMap::segments)
    sample_columns(const Index* columns, Index entries, BucketMap map, Index* counts) {
  constexpr Index per_thread = 16;
  __shared__ Index own[BucketMap::segments];
  const Index spacing = max(warp_size, divide_up(entries, sampling_blocks * sort_warps * per_thread));
  Index mine[per_thread];
  for (Index i = 0, at = Warp::in_grid() * per_thread * spacing + Warp::rank(); i < per_thread; ++i, at += spacing)
    mine[i] = at < entries ? columns[at] : no_index;
  own[threadIdx.x] = 0;
  __syncthreads();
  for (const Index column : mine)
    if (column != no_index) atomicAdd(&own[map.segment(column)], 1);
  __syncthreads();
  counts[blockIdx.x * BucketMap::segments + threadIdx.x] = own[threadIdx.x];
}

/// The first blocks find each bucket's first column. In the other blocks, each warp finds the start of one tile.
__global__ void __launch_bounds__(BucketMap::segments)
    draw_plan(BucketPlan plan, Shape shape, const Index* offsets, const Index* counts) {
  __shared__ uint2 knots[BucketMap::segments];
  const Index bucket_blocks = divide_up(plan.buckets + 1, blockDim.x);
  if (blockIdx.x >= bucket_blocks) {
    const Index tile = Warp::in_grid() - bucket_blocks * sort_warps;
    const Index room = tile * tile_size;
    const Index row =
        warp_first_where(shape.rows - 1, [&](Index i) { return offsets[i + 1] + (i + 1) / rows_per_place > room; });
    if (Warp::rank() == 0 && tile <= plan.tiles)
      plan.tile_starts[tile] = {row, min(shape.entries, room - row / rows_per_place)};
    return;
  }
  Index count = 0;
#pragma unroll 32
  for (Index block = 0; block < sampling_blocks; ++block) count += counts[block * BucketMap::segments + threadIdx.x];
  const Index rise = plan.least_rise +
                     (std::uint64_t{plan.shared_buckets} << BucketMap::fraction_bits) * count / block_sums(count).total;
  knots[threadIdx.x] = {block_sums(rise).before, rise};
  if (blockIdx.x == 0) plan.map.knots[threadIdx.x] = knots[threadIdx.x];
  __syncthreads();
  const BucketMap map{knots, plan.map.scale};
  if (const Index bucket = blockIdx.x * blockDim.x + threadIdx.x; bucket <= plan.buckets)
    plan.first_columns[bucket] = first_where(shape.cols, [&](Index column) { return map(column) >= bucket; });
}

/// Fills in the plan's arrays. `counts` has room for `sample_counts`.
inline void draw(const BucketPlan& plan, const DeviceMatrix& a, Index* counts) {
  launch(sample_columns, {sampling_blocks, BucketMap::segments}, a.columns.data(), a.entries, plan.map, counts);
  const Index blocks = divide_up(plan.buckets + 1, sort_threads) + divide_up(plan.tiles + 1, sort_warps);
  launch(draw_plan, {blocks, BucketMap::segments}, plan, Shape{a}, a.row_index.data(), counts);
}

}  // namespace seedjudge::transpose
