#include "solvers/sparse/device_matrix.hpp"
#include "solvers/sparse/offsets.hpp"
#include "solvers/sparse/owners.cuh"

namespace seedjudge::sparse {
namespace {

constexpr Index scan_threads = 1024;
constexpr Index per_thread = 4;
constexpr Index tile = scan_threads * per_thread;

__device__ CountSummary merged_over_block(CountSummary mine) {
  return {block_sums(mine.total).total, team_max(Block{}, mine.largest)};
}

/// Each block reduces `stretch` consecutive counts.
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

std::uint64_t total_of(const Index* counts, Index size) {
  const Index stretch = tile * divide_up(divide_up(size, tile), scan_threads);
  const gpu::Buffer<CountSummary> summaries(divide_up(size, stretch));
  launch(summarize_stretches, {divide_up(size, stretch), scan_threads}, counts, size, stretch, summaries.data());
  std::uint64_t total = 0;
  for (const CountSummary& summary : summaries.download()) total += summary.total;
  return total;
}

void list_row_of_each_entry(const DeviceMatrix& csr, Index* rows) {
  for_each_with_owner(csr.row_index.data(), csr.rows, csr.entries,
                      [rows] __device__(Index entry, Index row) { rows[entry] = row; });
}

}  // namespace seedjudge::sparse
