#include "solvers/sparse/device_matrix.hpp"
#include "solvers/sparse/offsets.hpp"
#include "solvers/sparse/teams.cuh"

namespace seedjudge::sparse {
namespace {

constexpr Index scan_threads = 1024;
constexpr Index per_thread = 4;
constexpr Index tile = scan_threads * per_thread;

__device__ CountSummary merged_over_block(CountSummary mine) {
  __shared__ Index largest;
  __syncthreads();
  if (threadIdx.x == 0) largest = 0;
  const std::uint64_t total = block_sums(mine.total).total;
  atomicMax(&largest, mine.largest);
  __syncthreads();
  return {total, largest};
}

/// Each block has `stretch` counts.
__global__ void summarize_stretches(const Index* counts, Index size, Index stretch, CountSummary* summaries) {
  CountSummary mine{};
  const Index end = min(size, (blockIdx.x + 1) * stretch);
  for (Index at = blockIdx.x * stretch + threadIdx.x; at < end; at += scan_threads)
    mine = {mine.total + counts[at], max(mine.largest, counts[at])};
  mine = merged_over_block(mine);
  if (threadIdx.x == 0) summaries[blockIdx.x] = mine;
}

__global__ void __launch_bounds__(scan_threads)
    scan_stretches(Index* counts, Index size, Index stretch, const CountSummary* summaries, CountSummary* whole) {
  CountSummary mine = threadIdx.x < blockIdx.x ? summaries[threadIdx.x] : CountSummary{};
  Index offset = blockIdx.x > 0 ? block_sums(static_cast<Index>(mine.total)).total : 0;
  const Index end = min(size, (blockIdx.x + 1) * stretch);
  for (Index start = blockIdx.x * stretch; start < end; start += tile) {
    const Index first = start + threadIdx.x * per_thread;
    Index own[per_thread];
    Index sum = 0;
    for (Index i = 0; i < per_thread; ++i) {
      own[i] = first + i < end ? counts[first + i] : 0;
      sum += own[i];
      mine = {mine.total + own[i], max(mine.largest, own[i])};
    }
    const Sums sums = block_sums(sum);
    for (Index i = 0, running = offset + sums.before; i < per_thread && first + i < end; running += own[i++])
      counts[first + i] = running;
    offset += sums.total;
  }
  if (blockIdx.x + 1 < gridDim.x) return;
  mine = merged_over_block(mine);
  if (threadIdx.x > 0) return;
  counts[size] = offset;
  *whole = mine;
}

}  // namespace

gpu::Buffer<CountSummary> counts_to_offsets(const gpu::Buffer<Index>& counts) {
  constexpr Index tiles_worth_one_launch = 4;
  const Index size = counts.size() - 1;
  const Index tiles = divide_up(size, tile);
  const Index stretch =
      tile * (tiles <= tiles_worth_one_launch ? tiles_worth_one_launch : divide_up(tiles, scan_threads));
  const Index blocks = std::max<Index>(1, divide_up(size, stretch));
  const gpu::Buffer<CountSummary> summaries(blocks - 1);
  gpu::Buffer<CountSummary> whole(1);
  launch(summarize_stretches, {blocks - 1, scan_threads}, counts.data(), size, stretch, summaries.data());
  launch(scan_stretches, {blocks, scan_threads}, counts.data(), size, stretch, summaries.data(), whole.data());
  return whole;
}

gpu::Buffer<Index> row_of_each_entry(const DeviceMatrix& csr) {
  constexpr Index lanes = 16;
  gpu::Buffer<Index> rows(csr.entries);
  gpu::for_each(std::size_t{csr.rows} * lanes,
                [offsets = csr.row_index.data(), out = rows.data()] __device__(std::size_t thread) {
                  const Index row = thread / lanes;
                  for (Index at = offsets[row] + thread % lanes, end = offsets[row + 1]; at < end; at += lanes)
                    out[at] = row;
                });
  return rows;
}

}  // namespace seedjudge::sparse
