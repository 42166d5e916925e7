// A stable radix sort of (row, value) by column, on only the bits that columns use. Its speed does not depend on how
// the entries are distributed.

#include <bit>

#include "solvers/sparse/offsets.hpp"
#include "solvers/transpose/digits.cuh"
#include "solvers/transpose/kernels.hpp"

namespace seedjudge::transpose {
namespace {

constexpr Index radix_per_thread = 8;
constexpr Index radix_tile = sort_threads * radix_per_thread;

template <class T>
struct Triples {
  Index* columns;
  Index* rows;
  T* values;
};

/// Counts by digit and then by tile, so that a scan gives each tile's place for each digit.
__global__ void count_digits(const Index* columns, Index entries, Digit digit, Index* counts) {
  __shared__ Index own[sort_threads];
  Index mine[radix_per_thread];
  for (Index i = 0, at = blockIdx.x * radix_tile + threadIdx.x; i < radix_per_thread; ++i, at += sort_threads)
    mine[i] = at < entries ? columns[at] : no_index;
  own[threadIdx.x] = 0;
  __syncthreads();
  for (const Index column : mine)
    if (column != no_index) atomicAdd(&own[digit(column)], 1);
  __syncthreads();
  if (threadIdx.x < digit.values()) counts[threadIdx.x * gridDim.x + blockIdx.x] = own[threadIdx.x];
}

/// Sorts a tile in shared memory, so that its stores come in runs. The places after the last entry get the greatest
/// digit, so they stay last.
template <class T>
__global__ void __launch_bounds__(sort_threads, 2)
    scatter_digits(Triples<T> from, Triples<T> to, Index entries, Digit digit, const Index* starts) {
  __shared__ union {
    DigitCounts counts;
    uint2 positions[radix_tile];
    T values[radix_tile];
  } shared;
  __shared__ Index shifts[sort_threads];
  const Index size = min(radix_tile, entries - blockIdx.x * radix_tile);
  Index columns[radix_per_thread];
  Index rows[radix_per_thread];
  T values[radix_per_thread];
  for_my_places<radix_per_thread>([&](Index i, Index place) {
    const Index at = blockIdx.x * radix_tile + place;
    columns[i] = place < size ? from.columns[at] : no_index;
    rows[i] = place < size ? from.rows[at] : 0;
    values[i] = place < size ? from.values[at] : T{0};
  });
  const Index start = threadIdx.x < digit.values() ? starts[threadIdx.x * gridDim.x + blockIdx.x] : 0;
  Index places[radix_per_thread];
  shifts[threadIdx.x] = start - shared.counts.rank(columns, digit, places);
  __syncthreads();

  for (Index i = 0; i < radix_per_thread; ++i) shared.positions[places[i]] = {columns[i], rows[i]};
  __syncthreads();
  Index targets[radix_per_thread];
#pragma unroll
  for (Index i = 0, at = threadIdx.x; i < radix_per_thread; ++i, at += sort_threads) {
    const uint2 position = shared.positions[at];
    targets[i] = shifts[digit(position.x)] + at;
    if (at < size) to.columns[targets[i]] = position.x, to.rows[targets[i]] = position.y;
  }
  __syncthreads();
  for (Index i = 0; i < radix_per_thread; ++i) shared.values[places[i]] = values[i];
  __syncthreads();
#pragma unroll
  for (Index i = 0, at = threadIdx.x; i < radix_per_thread; ++i, at += sort_threads)
    if (at < size) to.values[targets[i]] = shared.values[at];
}

template <class T>
void sort_by_digits(const DeviceMatrix& a, const DeviceMatrix& out) {
  const Index bits = std::bit_width((a.cols - 1) | 1);
  const Index passes = divide_up(bits, most_digit_bits);
  const Index digit_bits = Digit::first_of(0, bits).bits;
  const Index tiles = divide_up(a.entries, radix_tile);
  const gpu::Buffer<Index> rows(a.entries);
  list_row_of_each_entry(a, rows.data());
  const gpu::Buffer<Index> starts((std::size_t{tiles} << digit_bits) + 1);
  const gpu::Buffer<Index> sorted_columns(a.entries);
  const gpu::Buffer<Index> spare_indices(passes > 1 ? 2 * std::size_t{a.entries} : 0);
  const gpu::Buffer<T> spare_values(passes > 1 ? a.entries : 0);

  Triples<T> from{a.columns.data(), rows.data(), a.values_as<T>()};
  for (Index pass = 0; pass < passes; ++pass) {
    // The passes go back and forth, so that the last ends in the result.
    const Triples<T> to = (passes - pass) % 2 == 1
                              ? Triples<T>{sorted_columns.data(), out.columns.data(), out.values_as<T>()}
                              : Triples<T>{spare_indices.data(), spare_indices.data() + a.entries, spare_values.data()};
    const Digit digit{pass * digit_bits, digit_bits};
    launch(count_digits, {tiles, sort_threads}, from.columns, a.entries, digit, starts.data());
    counts_to_offsets(starts);
    launch(scatter_digits<T>, {tiles, sort_threads}, from, to, a.entries, digit, starts.data());
    from = to;
  }
  gpu::for_each(out.row_index.size(),
                [columns = from.columns, entries = a.entries, offsets = out.row_index.data()] __device__(Index column) {
                  offsets[column] = first_where(entries, [&](Index at) { return columns[at] >= column; });
                });
}

}  // namespace

void transpose_by_radix(const DeviceMatrix& csr, const DeviceMatrix& out) {
  with_value_type(csr.precision, [&]<class T>(T) { sort_by_digits<T>(csr, out); });
}

}  // namespace seedjudge::transpose
