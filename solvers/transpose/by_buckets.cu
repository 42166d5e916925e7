// A block sorts each tile of entries by bucket of columns. Then a block gathers each bucket's runs from the tiles, and
// sorts them by column. So an entry crosses global memory twice, and only loads are scattered, which cost much less
// than scattered stores. Both sorts are stable, so the rows stay in order.

#include "solvers/transpose/bucket_plan.cuh"
#include "solvers/transpose/kernels.hpp"

namespace seedjudge::transpose {
namespace {

constexpr Index bucket_width_mask = (1U << bucket_width_bits) - 1;

struct alignas(8) TileSummary {
  Index buckets;  ///< The first in the low half, and the last in the high half.
  Index size;

  [[nodiscard]] __device__ Index first_bucket() const { return buckets & 0xffff; }
  [[nodiscard]] __device__ Index last_bucket() const { return buckets >> 16; }
};

/// A bucket with more entries than a tile is sorted in chunks of consecutive entries.
struct Chunk {
  Index bucket;
  Index number;
  Index count;
  Index first_cell;  ///< Each chunk of the bucket has a cell for each column, and one more.
};

struct alignas(8) ChunkTally {
  Index chunks;
  Index cells;
};

template <class T>
struct SortedTiles : BucketPlan {
  /// Where a tile's run for each bucket starts. Only those from its first bucket to past its last are filled in.
  [[nodiscard]] __device__ std::uint16_t* run_starts(Index tile) const { return all_run_starts + tile * (buckets + 1); }

  /// Each thread of a bucket's block looks at this many neighbouring tiles at a time.
  [[nodiscard]] SEEDJUDGE_HOST_DEVICE Index share() const {
    return tiles <= 2 * sort_threads ? 2 : tiles <= 5 * sort_threads ? 5 : 9;
  }
  /// The summaries are stored so that neighbouring threads load neighbouring ones.
  [[nodiscard]] __device__ TileSummary& summary(Index tile) const {
    const Index in_batch = tile % (share() * sort_threads);
    return summaries[tile - in_batch + in_batch % share() * sort_threads + in_batch / share()];
  }

  Index* positions = nullptr;  ///< The row within the tile, and then the column's low bits.
  T* values = nullptr;
  TileSummary* summaries = nullptr;
  std::uint16_t* all_run_starts = nullptr;
  Chunk* chunks = nullptr;
  ChunkTally* tally = nullptr;
};

template <class T>
struct Target {
  Index* offsets;
  Index* rows;
  T* values;
};

template <class T>
__global__ void __launch_bounds__(sort_threads, 2) sort_tiles(CsrView<T> a, SortedTiles<T> tiles) {
  __shared__ Index least, most;
  auto& sorter = *dynamic_shared<TileSorter<T>>();
  const TileStart start = tiles.tile_starts[blockIdx.x];
  const TileStart end = tiles.tile_starts[blockIdx.x + 1];
  const Index size = end.entry - start.entry;
  if (blockIdx.x == 0 && threadIdx.x == 0) *tiles.tally = {};
  if (size == 0) {
    if (threadIdx.x == 0) tiles.summary(blockIdx.x) = {1, 0};
    return;
  }
  // Positions past the end repeat the last entry, so that no branch prevents the loads from overlapping.
  Index keys[tile_items];
  for_my_places<tile_items>(
      [&](Index i, Index place) { keys[i] = __ldcs(a.columns + min(start.entry + place, end.entry - 1)); });
  for_my_places<tile_items>(
      [&](Index i, Index place) { sorter.fetch_value(place, a.values + min(start.entry + place, end.entry - 1)); });
  const BucketMap map{reinterpret_cast<uint2*>(sorter.indices), tiles.map.scale};
  map.knots[threadIdx.x] = tiles.map.knots[threadIdx.x];
  sorter.clear_runs();
  if (threadIdx.x == 0) least = no_index, most = 0;
  __syncthreads();
  for (Index row = start.row + threadIdx.x; row <= end.row; row += sort_threads)
    sorter.mark_run(max(a.offsets[row], start.entry) - start.entry, min(a.offsets[row + 1], end.entry) - start.entry,
                    (row - start.row) << bucket_width_bits);
  __syncthreads();
  Index positions[tile_items];
  sorter.read_runs(positions);
  Extent mine{no_index, 0};
  for_my_places<tile_items>([&](Index i, Index /*place*/) {
    positions[i] |= keys[i] & bucket_width_mask;
    keys[i] = map(keys[i]);
    mine = {min(mine.begin, keys[i]), max(mine.end, keys[i])};
  });
  mine = {~warp_max(~mine.begin), warp_max(mine.end)};
  if (Warp::rank() == 0) atomicMin(&least, mine.begin), atomicMax(&most, mine.end);
  __syncthreads();
  const Index first = least;
  const Index last = most;
  for_my_places<tile_items>([&](Index i, Index place) { sorter.indices[place] = positions[i], keys[i] -= first; });
  sorter.sort(keys, size, bit_width(last - first));

  sorter.for_each_sorted(size, [&](Index rank, Index /*key*/, Index place) {
    tiles.positions[blockIdx.x * tile_size + rank] = sorter.indices[place];
    tiles.values[blockIdx.x * tile_size + rank] = sorter.values[place];
  });
#pragma unroll 2
  for (Index bucket = first + threadIdx.x; bucket <= last + 1; bucket += sort_threads)
    tiles.run_starts(blockIdx.x)[bucket] = sorter.count_below(bucket - first);
  if (threadIdx.x == 0) tiles.summary(blockIdx.x) = {first | last << 16, size};
}

/// Loads a bucket's runs in this thread's share of a batch of tiles. Loads of one kind are issued together, so that
/// their latencies overlap.
template <Index Share, class T>
__device__ void load_runs(const SortedTiles<T>& tiles, Index bucket, Index batch, Extent (&runs)[Share]) {
  const Index first = batch + threadIdx.x * Share;
  uint2 loaded[Share];
#pragma unroll
  for (Index i = 0; i < Share; ++i)
    loaded[i] = first + i < tiles.tiles
                    ? __ldg(reinterpret_cast<const uint2*>(tiles.summaries) + batch + i * sort_threads + threadIdx.x)
                    : uint2{1, 0};
  bool covered[Share];
  bool any = false;
#pragma unroll
  for (Index i = 0; i < Share; ++i) {
    const TileSummary summary{loaded[i].x, loaded[i].y};
    any |= covered[i] = bucket >= summary.first_bucket() && bucket <= summary.last_bucket();
    runs[i].begin = runs[i].end = bucket > summary.last_bucket() ? summary.size : 0;
  }
  if (!__any_sync(all_lanes, any)) return;
#pragma unroll
  for (Index i = 0; i < Share; ++i) {
    const std::uint16_t* const starts = tiles.run_starts(first + i) + bucket;
    runs[i] = {covered[i] ? __ldg(starts) : runs[i].begin, covered[i] ? __ldg(starts + 1) : runs[i].end};
  }
}

/// Labels each position of a chunk with the offset from it to its entry in the sorted tiles. Returns the bucket's range
/// in the result.
template <Index Share, class T>
__device__ Extent find_runs(const SortedTiles<T>& tiles, Index bucket, Index first, TileSorter<T>& sorter) {
  __shared__ Index warp_totals[sort_warps];
  __shared__ Index before;
  sorter.clear_runs();
  if (threadIdx.x == 0) before = 0;
  Index size = 0;
  for (Index batch = 0; batch < tiles.tiles; batch += Share * sort_threads) {
    const Index tile = batch + threadIdx.x * Share;
    Extent runs[Share];
    load_runs(tiles, bucket, batch, runs);
    Extent whole{};
    for (const Extent& run : runs) whole = {whole.begin + run.begin, whole.end + run.end};
    const Sums sums = block_sums(whole.size(), warp_totals);
    if (const Index earlier = warp_total(whole.begin); Warp::rank() == 0) atomicAdd(&before, earlier);
    if (whole.size() > 0)
#pragma unroll
      for (Index i = 0, at = size + sums.before; i < Share; at += runs[i++].size())
        sorter.mark_run(max(at, first) - first, min(max(at + runs[i].size(), first) - first, tile_size),
                        (tile + i) * tile_size + runs[i].begin + first - at);
    size += sums.total;
    __syncthreads();
  }
  return {before, before + size};
}

template <class T>
__device__ Extent find_runs(const SortedTiles<T>& tiles, Index bucket, Index first, TileSorter<T>& sorter) {
  if (tiles.share() == 2) return find_runs<2>(tiles, bucket, first, sorter);
  return tiles.share() == 5 ? find_runs<5>(tiles, bucket, first, sorter) : find_runs<9>(tiles, bucket, first, sorter);
}

template <class T>
__device__ void gather_and_sort(const SortedTiles<T>& tiles, Extent columns, Index size, TileSorter<T>& sorter) {
  Index keys[tile_items];
  Index first_rows[tile_items];
  sorter.read_runs(keys);
  for_my_places<tile_items>([&](Index i, Index place) {
    const Index at = place < size ? keys[i] + place : 0;
    keys[i] = __ldg(tiles.positions + at);
    first_rows[i] = __ldg(&tiles.tile_starts[at / tile_size].row);
    sorter.fetch_value(place, tiles.values + at);
  });
  for_my_places<tile_items>([&](Index i, Index place) {
    sorter.indices[place] = first_rows[i] + (keys[i] >> bucket_width_bits);
    keys[i] = (keys[i] - columns.begin) & bucket_width_mask;
  });
  sorter.sort(keys, size, bit_width(columns.size() - 1));
}

/// Sorts one bucket per block. For a bucket that exceeds a tile, it only lists the chunks, which `sort_chunks` sorts
/// later.
template <class T>
__global__ void __launch_bounds__(sort_threads, 2) sort_buckets(SortedTiles<T> tiles, Target<T> out) {
  __shared__ ChunkTally earlier;
  auto& sorter = *dynamic_shared<TileSorter<T>>();
  const Extent columns{tiles.first_columns[blockIdx.x], tiles.first_columns[blockIdx.x + 1]};
  const Extent target = find_runs(tiles, blockIdx.x, 0, sorter);
  if (columns.size() == 0) return;
  if (target.size() > tile_size) {
    const Index count = divide_up(target.size(), tile_size);
    if (threadIdx.x == 0) {
      earlier = {atomicAdd(&tiles.tally->chunks, count), atomicAdd(&tiles.tally->cells, count * (columns.size() + 1))};
      out.offsets[columns.begin] = target.begin;
    }
    __syncthreads();
    for (Index i = threadIdx.x; i < count; i += sort_threads)
      tiles.chunks[earlier.chunks + i] = {blockIdx.x, i, count, earlier.cells};
  } else {
    gather_and_sort(tiles, columns, target.size(), sorter);
    sorter.for_each_sorted(target.size(), [&](Index rank, Index /*key*/, Index place) {
      __stcs(out.rows + target.begin + rank, sorter.indices[place]);
      __stcs(out.values + target.begin + rank, sorter.values[place]);
    });
#pragma unroll 2
    for (Index i = threadIdx.x; i < columns.size(); i += sort_threads)
      out.offsets[columns.begin + i] = target.begin + sorter.count_below(i);
  }
  if (threadIdx.x == 0 && columns.end == tiles.first_columns[tiles.buckets]) out.offsets[columns.end] = target.end;
}

/// The first round notes in each cell where its column starts in the chunk. The second stores the entries.
template <class T>
__global__ void __launch_bounds__(sort_threads, 2)
    sort_chunks(SortedTiles<T> tiles, Index* all_cells, bool stores, Target<T> out) {
  auto& sorter = *dynamic_shared<TileSorter<T>>();
  const Chunk chunk = tiles.chunks[blockIdx.x];
  const Extent columns{tiles.first_columns[chunk.bucket], tiles.first_columns[chunk.bucket + 1]};
  const Index first = chunk.number * tile_size;
  const Index size = min(tile_size, find_runs(tiles, chunk.bucket, first, sorter).size() - first);
  Index* const cells = all_cells + chunk.first_cell + chunk.number * (columns.size() + 1);
  gather_and_sort(tiles, columns, size, sorter);
  if (stores)
    sorter.for_each_sorted(size, [&](Index rank, Index key, Index place) {
      const Index at = __ldg(out.offsets + columns.begin + key) + __ldg(cells + key) + rank;
      out.rows[at] = sorter.indices[place];
      out.values[at] = sorter.values[place];
    });
  else
    for (Index i = threadIdx.x; i <= columns.size(); i += sort_threads) cells[i] = sorter.count_below(i);
}

/// Runs between the two rounds of `sort_chunks`. It gives each cell the offset from its entries' ranks in the chunk to
/// their ranks in the column.
__global__ void __launch_bounds__(sort_threads)
    place_chunks(BucketPlan plan, const Chunk* chunks, const Index* __restrict__ starts, Index* __restrict__ shifts,
                 Index* offsets) {
  const Chunk chunk = chunks[blockIdx.x];
  const Extent columns{plan.first_columns[chunk.bucket], plan.first_columns[chunk.bucket + 1]};
  // The bucket's chunks share out its columns.
  for (Index i = chunk.number * sort_threads + threadIdx.x; i < columns.size(); i += chunk.count * sort_threads) {
    Index before = 0;
    Index length = 0;
#pragma unroll 8
    for (Index number = 0, cell = chunk.first_cell + i; number < chunk.count; ++number, cell += columns.size() + 1) {
      shifts[cell] = length - starts[cell];
      before += starts[cell];
      length += starts[cell + 1] - starts[cell];
    }
    if (i > 0) offsets[columns.begin + i] = offsets[columns.begin] + before;
  }
}

template <class T>
struct Part {
  Part(T*& pointer, std::size_t count) : pointer{pointer}, bytes{divide_up(count * sizeof(T), 256) * 256} {}

  T*& pointer;
  std::size_t bytes;
};

/// An allocation for each array would be a tenth of a small transpose's time.
template <class... T>
gpu::Buffer<std::byte> allocate_together(Part<T>... parts) {
  gpu::Buffer<std::byte> all((parts.bytes + ...));
  std::byte* next = all.data();
  ((parts.pointer = reinterpret_cast<T*>(std::exchange(next, next + parts.bytes))), ...);
  return all;
}

template <class T>
bool sort_twice(const DeviceMatrix& a, const DeviceMatrix& out) {
  // Every bucket reads every tile's summary. Past this many reads, that costs more than a third pass would.
  constexpr std::size_t most_looks = 500'000'000;
  constexpr std::size_t static_bytes = 1 << 10;
  SortedTiles<T> tiles{BucketPlan{a}};
  const std::size_t looks = std::size_t{tiles.tiles} * (tiles.buckets + 1);
  if (looks > most_looks || sizeof(TileSorter<T>) + static_bytes > shared_memory_limit()) return false;

  const std::size_t places = std::size_t{tiles.tiles} * tile_size;
  Index* sample = nullptr;
  const auto scratch = allocate_together(
      Part{sample, sample_counts}, Part{tiles.map.knots, BucketMap::segments}, Part{tiles.tile_starts, tiles.tiles + 1},
      Part{tiles.first_columns, tiles.buckets + 1}, Part{tiles.positions, places}, Part{tiles.values, places},
      Part{tiles.summaries, tiles.tiles + tiles.share() * sort_threads}, Part{tiles.all_run_starts, looks},
      Part{tiles.chunks, 2 * tiles.tiles}, Part{tiles.tally, 1});
  draw(tiles, a, sample);
  const Target<T> target{out.row_index.data(), out.columns.data(), out.values_as<T>()};
  const auto sorters = [](Index blocks) { return Grid{blocks, sort_threads, sizeof(TileSorter<T>)}; };
  launch(sort_tiles<T>, sorters(tiles.tiles), a.csr<T>(), tiles);
  launch(sort_buckets<T>, sorters(tiles.buckets), tiles, target);

  ChunkTally left{};
  gpu::copy(&left, tiles.tally, sizeof left);
  const gpu::Buffer<Index> cells(2 * std::size_t{left.cells});
  Index* const shifts = cells.data() + left.cells;
  launch(sort_chunks<T>, sorters(left.chunks), tiles, cells.data(), /*stores=*/false, target);
  launch(place_chunks, {left.chunks, sort_threads}, BucketPlan{tiles}, tiles.chunks, cells.data(), shifts,
         target.offsets);
  launch(sort_chunks<T>, sorters(left.chunks), tiles, shifts, /*stores=*/true, target);
  return true;
}

}  // namespace

bool transpose_by_buckets(const DeviceMatrix& csr, const DeviceMatrix& out) {
  return with_value_type(csr.precision, [&]<class T>(T) { return sort_twice<T>(csr, out); });
}

}  // namespace seedjudge::transpose
