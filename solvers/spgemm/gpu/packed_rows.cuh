#pragma once

#include "solvers/spgemm/gpu/tiles.cuh"

// Rows that fit in a tile are packed into tiles with their neighbours.
namespace seedjudge::spgemm {

/// Each tile is a stretch of a list of rows.
struct PackedTiles {
  static constexpr bool are_pieces = false;

  const Extent* tiles;
  const Index* rows;

  [[nodiscard]] __device__ TileView view(Index cols) const {
    const Extent tile = tiles[blockIdx.x];
    return {tile.size(), threadIdx.x < tile.size() ? rows[tile.begin + threadIdx.x] : 0, {0, cols}};
  }
  __device__ static void set_length(Index row, Index length, Index* lengths) { lengths[row] = length; }
  __device__ static Extent target(Extent row) { return row; }
};

struct PackedTally {
  Index rows;
  Index tiles;
};

inline constexpr Index packing_threads = 1024;

/// Each block packs a range of rows into tiles greedily. A row's size is the largest share that it needs of a tile's
/// products, factors or rows.
__global__ void __launch_bounds__(packing_threads)
    pack_tiles(Pattern a, const Method* methods, const Index* products, Index least_room, Index* rows, Extent* tiles,
               PackedTally* tally) {
  __shared__ Index room_ends[packing_threads];
  __shared__ std::uint16_t next_starts[packing_threads];
  __shared__ std::uint16_t starts[packing_threads];
  __shared__ PackedTally first;
  __shared__ Index tile_count;
  const Index row = blockIdx.x * packing_threads + threadIdx.x;
  const bool packed = row < a.rows && methods[row] == Method::packed;
  const auto [number, count] = block_sums<Index>(packed);
  if (count == 0) return;
  const Index room =
      packed ? max(max(products[row], a.row(row).size() * (tile_products / tile_factors)), least_room) : 0;
  const Index room_before = block_sums(room).before;
  if (packed) room_ends[number] = room_before + room;
  __syncthreads();
  if (packed)
    next_starts[number] = first_where(count, [&](Index i) { return room_ends[i] > room_before + tile_products; });
  __syncthreads();
  if (threadIdx.x == 0) {
    Index made = 0;
    for (Index start = 0; start < count; start = next_starts[start]) starts[made++] = start;
    first = {atomicAdd(&tally->rows, count), atomicAdd(&tally->tiles, made)};
    tile_count = made;
  }
  __syncthreads();
  if (packed) rows[first.rows + number] = row;
  if (threadIdx.x < tile_count)
    tiles[first.tiles + threadIdx.x] = {first.rows + starts[threadIdx.x],
                                        first.rows + next_starts[starts[threadIdx.x]]};
}

class PackedRows {
 public:
  /// `products` holds the number of products of each packed row. There are at most `most_rows` such rows.
  PackedRows(const Pattern& a, Index cols, const Method* methods, const Index* products, Index most_rows,
             PackedTally* tally)
      : rows_(most_rows), tiles_(most_rows) {
    // A tile's keys must be less than `no_index`.
    const Index most_in_tile = std::min(tile_threads, no_index >> std::bit_width(std::max(cols, 1U) - 1));
    launch(pack_tiles, {divide_up(a.rows, packing_threads), packing_threads}, a, methods, products,
           divide_up(tile_products, most_in_tile), rows_.data(), tiles_.data(), tally);
  }

  [[nodiscard]] PackedTiles tiles() const { return {tiles_.data(), rows_.data()}; }

 private:
  gpu::Buffer<Index> rows_;
  gpu::Buffer<Extent> tiles_;
};

}  // namespace seedjudge::spgemm
