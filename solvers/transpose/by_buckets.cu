// Deals the entries to buckets of neighbouring columns, in any order, and then sorts each bucket in shared memory. So
// an entry crosses global memory twice, however many columns there are.

#include <bit>
#include <optional>

#include "solvers/sparse/offsets.hpp"
#include "solvers/sparse/teams.cuh"
#include "solvers/transpose/kernels.hpp"

namespace seedjudge::transpose {
namespace {

using namespace sparse;

constexpr Index bucket_threads = 512;
/// On one multiprocessor. Turing's has threads for only two.
#if __CUDA_ARCH__ == 750
constexpr Index blocks_at_once = 2;
#else
constexpr Index blocks_at_once = 3;
#endif
constexpr Index dealt_per_thread = 8;
constexpr Index dealt_tile = bucket_threads * dealt_per_thread;
constexpr Index sorted_per_thread = 12;
constexpr Index bucket_capacity = bucket_threads * sorted_per_thread;
constexpr Index most_buckets = 11 << 10;
/// Sorting a column takes time with the square of its length.
constexpr Index longest_mean_column = 128;

constexpr Index key_bits = 31;
constexpr Index greatest_key = (1U << key_bits) - 1;

/// A key is a column's place in its bucket, and then the row. Its top bit is spare, so a difference shows the lesser.
struct Buckets {
  Index count;
  Index width_bits;
  Index row_bits;

  [[nodiscard]] SEEDJUDGE_HOST_DEVICE Index width() const { return 1U << width_bits; }
  [[nodiscard]] __device__ Index key(Index row, Index column) const {
    return (column & (width() - 1)) << row_bits | row;
  }
};

template <class T>
struct alignas(2 * sizeof(T)) Record {
  Index key;
  T value;
};

/// Also finds the row in which each tile of entries begins.
__global__ void count_buckets(const Index* offsets, Index rows, const Index* columns, Index entries, Buckets buckets,
                              Index* sizes, Index* first_rows) {
  Index* counts = dynamic_shared<Index>();
  for (Index i = threadIdx.x; i < buckets.count; i += bucket_threads) counts[i] = 0;
  __syncthreads();
  const Index tiles = divide_up(entries, dealt_tile);
  const Index share = divide_up(tiles, gridDim.x);
  const Index end = min(tiles, (blockIdx.x + 1) * share);
  for (Index t = blockIdx.x * share; t < end; ++t) {
    Index mine[dealt_per_thread];
    for (Index i = 0, at = t * dealt_tile + threadIdx.x; i < dealt_per_thread; ++i, at += bucket_threads)
      mine[i] = at < entries ? columns[at] : no_index;
    for (const Index column : mine)
      if (column != no_index) atomicAdd(&counts[column >> buckets.width_bits], 1);
  }
  __syncthreads();
  for (Index i = threadIdx.x; i < buckets.count; i += bucket_threads)
    if (counts[i] > 0) atomicAdd(&sizes[i], counts[i]);
  for (Index t = blockIdx.x * share + threadIdx.x; t < end; t += bucket_threads) {
    first_rows[t] = first_where(rows, [&](Index row) { return offsets[row + 1] > t * dealt_tile; });
    if (t + 1 == tiles) first_rows[tiles] = rows - 1;
  }
}

/// Takes a number for each lane from its bucket's counter, with one atomic for each run of lanes in the same bucket.
__device__ Index take_number(Index* counters, Index bucket) {
  const bool leads = __shfl_up_sync(all_lanes, bucket, 1) != bucket || Warp::rank() == 0;
  const unsigned leaders = __ballot_sync(all_lanes, leads);
  const Index leader = Warp::rank() - __clz(leaders << (31 - Warp::rank()));
  const unsigned later = leaders >> Warp::rank() >> 1;
  const Index run = later != 0 ? __ffs(later) : warp_size - Warp::rank();
  const Index first = leads && bucket != no_index ? atomicAdd(&counters[bucket], run) : 0;
  return __shfl_sync(all_lanes, first, leader) + Warp::rank() - leader;
}

/// A block for each tile. It moves each bucket's cursor from its start towards its end.
template <class T>
__global__ void __launch_bounds__(bucket_threads, blocks_at_once)
    deal(CsrView<T> a, Index entries, Buckets buckets, const Index* first_rows, Index* cursors, Record<T>* records) {
  constexpr Index lanes_per_row = 8;
  constexpr Index reserved_at_once = 4;
  __shared__ Index row_of[dealt_tile];
  Index* counters = dynamic_shared<Index>();
  const Index begin = blockIdx.x * dealt_tile;
  const Index end = min(entries, begin + dealt_tile);
  Index columns[dealt_per_thread];
  T values[dealt_per_thread];
  for (Index i = 0, at = begin + threadIdx.x; i < dealt_per_thread; ++i, at += bucket_threads) {
    columns[i] = at < end ? __ldcs(a.columns + at) : no_index;
    values[i] = at < end ? __ldcs(a.values + at) : T{0};
  }
  for (Index i = threadIdx.x; i < buckets.count; i += bucket_threads) counters[i] = 0;
  for (Index row = first_rows[blockIdx.x] + threadIdx.x / lanes_per_row, last = first_rows[blockIdx.x + 1]; row <= last;
       row += bucket_threads / lanes_per_row)
    for (Index at = max(begin, a.offsets[row]) + threadIdx.x % lanes_per_row, stop = min(end, a.offsets[row + 1]);
         at < stop; at += lanes_per_row)
      row_of[at - begin] = row;
  __syncthreads();

  Index numbers[dealt_per_thread];
#pragma unroll
  for (Index i = 0; i < dealt_per_thread; ++i)
    numbers[i] = take_number(counters, columns[i] == no_index ? no_index : columns[i] >> buckets.width_bits);
  __syncthreads();
  // Neighbouring threads reserve room in neighbouring buckets, because scattered atomics on so few cursors would queue.
  for (Index first = threadIdx.x; first < buckets.count; first += reserved_at_once * bucket_threads) {
    Index room[reserved_at_once];
    for (Index i = 0, bucket = first; i < reserved_at_once; ++i, bucket += bucket_threads)
      room[i] =
          bucket < buckets.count && counters[bucket] > 0 ? atomicAdd(&cursors[bucket], counters[bucket]) : no_index;
    for (Index i = 0; i < reserved_at_once; ++i)
      if (room[i] != no_index) counters[first + i * bucket_threads] = room[i];
  }
  __syncthreads();
#pragma unroll
  for (Index i = 0; i < dealt_per_thread; ++i)
    if (columns[i] != no_index)
      records[counters[columns[i] >> buckets.width_bits] + numbers[i]] = {
          buckets.key(row_of[i * bucket_threads + threadIdx.x], columns[i]), values[i]};
}

/// A block for each bucket. `room` is a multiple of four, and at least four more than the largest bucket holds.
template <class T>
__global__ void __launch_bounds__(bucket_threads, blocks_at_once)
    sort_buckets(const Record<T>* records, Buckets buckets, const Index* ends, Index room, Index cols, Index* offsets,
                 Index* rows, T* out_values) {
  __shared__ Index column_starts[bucket_threads + 1];
  Index* keys = dynamic_shared<Index>();
  T* values = reinterpret_cast<T*>(keys + room);
  const Index begin = blockIdx.x > 0 ? ends[blockIdx.x - 1] : 0;
  const Index size = ends[blockIdx.x] - begin;
  Record<T> mine[sorted_per_thread];
  const auto for_each_mine = [&](auto visit) {
#pragma unroll
    for (Index i = 0; i < sorted_per_thread; ++i)
      if (i * bucket_threads + threadIdx.x < size) visit(mine[i], i * bucket_threads + threadIdx.x);
  };
  for_each_mine([&](Record<T>& record, Index at) { record = records[begin + at]; });
  // Each column counts in the next one's place. Its cursor there ends up as the next one's start.
  Index* cursors = column_starts + 1;
  cursors[threadIdx.x] = 0;
  if (threadIdx.x == 0) column_starts[0] = 0;
  if (threadIdx.x < 4) keys[size + threadIdx.x] = greatest_key;
  __syncthreads();
  for_each_mine([&](const Record<T>& record, Index /*at*/) { atomicAdd(&cursors[record.key >> buckets.row_bits], 1); });
  __syncthreads();
  const Index before = block_sums(cursors[threadIdx.x]).before;
  cursors[threadIdx.x] = before;
  const Index column = blockIdx.x * buckets.width() + threadIdx.x;
  if (threadIdx.x < buckets.width() && column < cols) offsets[column] = begin + before;
  if (threadIdx.x == 0 && blockIdx.x + 1 == gridDim.x) offsets[cols] = begin + size;
  __syncthreads();
  for_each_mine([&](const Record<T>& record, Index /*at*/) {
    const Index place = atomicAdd(&cursors[record.key >> buckets.row_bits], 1);
    keys[place] = record.key;
    values[place] = record.value;
  });
  __syncthreads();

  // Keys of earlier columns are less and those of later ones greater, so reading whole fours does no harm.
  for (Index at = threadIdx.x; at < size; at += bucket_threads) {
    const Index key = keys[at];
    const Index end = column_starts[(key >> buckets.row_bits) + 1];
    Index place = column_starts[key >> buckets.row_bits] / 4 * 4;
#pragma unroll 2
    for (Index other = place; other < end; other += 4) {
      const uint4 four = *reinterpret_cast<const uint4*>(keys + other);
      for (const Index other_key : {four.x, four.y, four.z, four.w}) place += (other_key - key) >> key_bits;
    }
    rows[begin + place] = key & ((1U << buckets.row_bits) - 1);
    out_values[begin + place] = values[at];
  }
}

std::optional<Buckets> plan_buckets(const Shape& shape) {
  constexpr Index aim = bucket_capacity * 3 / 4;
  // A tile walks over its empty rows too.
  constexpr Index most_rows_per_entry = 4;
  if (shape.entries / shape.cols > longest_mean_column || shape.rows / most_rows_per_entry > shape.entries)
    return std::nullopt;
  Buckets buckets{.row_bits = static_cast<Index>(std::bit_width(shape.rows - 1))};
  const std::uint64_t width = std::min<std::uint64_t>(bucket_threads, std::uint64_t{aim} * shape.cols / shape.entries);
  buckets.width_bits = std::min<Index>(std::bit_width(width) - 1, key_bits - buckets.row_bits);
  buckets.count = divide_up(shape.cols, buckets.width());
  if (buckets.count > most_buckets) return std::nullopt;
  return buckets;
}

/// Returns false, with `out` untouched, if a bucket turns out too large for a block.
template <class T>
bool deal_and_sort(const DeviceMatrix& a, const DeviceMatrix& out, Buckets buckets) {
  const Index tiles = divide_up(a.entries, dealt_tile);
  const std::size_t counter_bytes = buckets.count * sizeof(Index);
  const auto cursors = gpu::Buffer<Index>::zeros(buckets.count + 1);
  const gpu::Buffer<Index> first_rows(tiles + 1);
  launch(count_buckets, {std::min(tiles, blocks_to_fill_gpu()), bucket_threads, counter_bytes}, a.row_index.data(),
         a.rows, a.columns.data(), a.entries, buckets, cursors.data(), first_rows.data());
  const Index largest = counts_to_offsets(cursors).read(0).largest;
  const Index room = largest / 4 * 4 + 8;
  const std::size_t sort_bytes = room * (sizeof(Index) + sizeof(T));
  if (largest > bucket_capacity || sort_bytes + 2 * bucket_threads * sizeof(Index) > shared_memory_limit())
    return false;

  const gpu::Buffer<Record<T>> records(a.entries);
  launch(deal<T>, {tiles, bucket_threads, counter_bytes}, a.csr<T>(), a.entries, buckets, first_rows.data(),
         cursors.data(), records.data());
  launch(sort_buckets<T>, {buckets.count, bucket_threads, sort_bytes}, records.data(), buckets, cursors.data(), room,
         a.cols, out.row_index.data(), out.columns.data(), out.values_as<T>());
  return true;
}

}  // namespace

bool transpose_by_buckets(const DeviceMatrix& csr, const DeviceMatrix& out) {
  const auto buckets = plan_buckets(csr);
  return buckets && with_value_type(csr.precision, [&]<class T>(T) { return deal_and_sort<T>(csr, out, *buckets); });
}

}  // namespace seedjudge::transpose
