#include <algorithm>
#include <cmath>

#include "challenges/kronecker/files/published_files.hpp"
#include "common/system/compiler.hpp"
#include "solvers/kronecker/device_tally.cuh"
#include "solvers/kronecker/gpu_products.hpp"

namespace seedjudge::kronecker {
namespace {

struct PlainTable {
  const std::int64_t* characters;
  const double* inverse_z;
  const Member* members;
  unsigned rows;
  unsigned classes;
};

/// Slab b is the partitions a <= b <= c. Those outside the job's `slabs` of representatives are left out.
__global__ void sum_slab(PlainTable table, unsigned b, Range slabs, TallyView view) {
  const unsigned thread = blockIdx.x * blockDim.x + threadIdx.x;
  const unsigned a = min(b, thread / (table.rows - b));
  const unsigned c = b + thread % (table.rows - b);
  const Entry entry = Entry::of(table.members[a], table.members[b], table.members[c]);
  const bool wanted = thread / (table.rows - b) <= b && entry.place.i >= slabs.begin && entry.place.i < slabs.end;

  Tally own;
  if (wanted) {
    const auto row = [&](std::size_t index) { return table.characters + index * table.classes; };
    double sum = 0;
    for (unsigned at = 0; at < table.classes; ++at)
      sum = fma(table.inverse_z[at] * row(a)[at] * row(b)[at], static_cast<double>(row(c)[at]), sum);
    const Wide value = llround(sum);
    own = entry.tally(value, view.keys);
    if (rint(sum) >= view.floor()) view.offer({value, entry.place});
  }
  const std::uint32_t unit = view.grid.unit_at(entry.place.i, entry.place.j, entry.place.k);
  for (unsigned left = __ballot_sync(gpu::all_lanes, wanted); left != 0;) {
    const std::uint32_t turn = __shfl_sync(gpu::all_lanes, unit, __ffs(left) - 1);
    view.add(turn, unit == turn ? own : Tally{});
    left &= __ballot_sync(gpu::all_lanes, unit != turn);
  }
}

}  // namespace

struct GpuBaseline::OnDevice {
  gpu::Buffer<std::int64_t> characters;
  gpu::Buffer<double> inverse_z;
  gpu::Buffer<Member> members;
};

GpuBaseline::GpuBaseline(const Layout& layout, const Context& context) {
  const Array<std::int64_t> characters = int64_table(layout, context);
  const std::vector<double> inverse_z = inverse_centralisers(layout.n());
  // Each term goes through at most 6 rounded operations, and then one addition for each class.
  for (std::size_t row = 0; row < layout.partitions().size(); ++row) {
    double cube_sum = 0;
    for (std::size_t at = 0; at < inverse_z.size(); ++at) {
      const double value = std::abs(static_cast<double>(characters[row * inverse_z.size() + at]));
      cube_sum += value * value * value * inverse_z[at];
    }
    error_bound_ = std::max(error_bound_, 1.001 * 0x1p-53 * (inverse_z.size() + 8) * cube_sum);
  }
  device_.reset(new OnDevice{gpu::Buffer<std::int64_t>{std::span<const std::int64_t>{characters}},
                             gpu::Buffer<double>{inverse_z}, gpu::Buffer<Member>{layout.members()}});
}
GpuBaseline::GpuBaseline(GpuBaseline&&) noexcept = default;
GpuBaseline::~GpuBaseline() = default;

TableAnswer GpuBaseline::count(const TableJob& job, Progress& progress) const {
  constexpr unsigned block_threads = 256;
  const PlainTable table{device_->characters.data(), device_->inverse_z.data(), device_->members.data(),
                         static_cast<unsigned>(device_->members.size()),
                         static_cast<unsigned>(device_->inverse_z.size())};
  const DeviceTally tally{job};
  for (unsigned b = 0; b < table.rows; ++b) {
    sum_slab<<<divide_up((b + 1) * (table.rows - b), block_threads), block_threads>>>(table, b, job.slabs(),
                                                                                      tally.view());
    gpu::check_launch();
    gpu::check(cudaStreamSynchronize(nullptr), "summing a slab");
    const double part = (b + 1.0) / table.rows;
    progress.update("summing", part * part * (3 - 2 * part));
  }
  return tally.answer();
}

}  // namespace seedjudge::kronecker
