#include <algorithm>

#include "common/system/compiler.hpp"
#include "solvers/kronecker/finish_kernel.cuh"
#include "solvers/kronecker/gpu_products.hpp"
#include "solvers/kronecker/residue_kernels.cuh"

namespace seedjudge::kronecker {
namespace {

/// Scratch space for batches of slabs.
class Workspace {
 public:
  /// Allocates for batches of up to `slabs` slabs, with no more tiles than `widest` has.
  Workspace(const Batch& widest, std::size_t slabs)
      : lists(slabs * widest.primes * 2 * widest.most_stages * stage_classes),
        stages(slabs * widest.primes * 2),
        scaled(slabs * operand_bytes(widest)),
        plain(slabs * operand_bytes(widest)),
        residues(slabs * residue_bytes(widest) / sizeof(uint4)) {}

  /// Enough slabs to fill the GPU and to share the heavy classes among a block's warps, if there is room for them.
  static std::size_t slabs_to_hold(const Batch& widest) {
    constexpr std::size_t ample_bytes = std::size_t{1} << 30;
    const std::size_t slab_bytes = 2 * operand_bytes(widest) + residue_bytes(widest);
    const std::size_t wanted = std::clamp<std::size_t>(ample_bytes / slab_bytes, finishing_warps, tile_side);
    const std::size_t room = std::max<std::size_t>(1, gpu::free_memory() / 2 / slab_bytes);
    return std::min<std::size_t>(std::bit_floor(std::min(wanted, room)), widest.slabs.size());
  }

  gpu::Buffer<LiveClass> lists;
  gpu::Buffer<unsigned> stages;
  gpu::Buffer<std::int8_t> scaled;
  gpu::Buffer<std::int8_t> plain;
  gpu::Buffer<uint4> residues;

 private:
  static std::size_t operand_bytes(const Batch& batch) {
    return std::size_t{2} * batch.row_tiles() * batch.most_stages * stage_bytes;
  }
  static std::size_t residue_bytes(const Batch& batch) {
    return std::size_t{2} * batch.primes * batch.tiles() * tile_side * tile_side;
  }
};

/// The largest tail in each run of `rows` rows, by run and depth.
std::vector<double> tails_by(std::size_t rows, const ResidueTable& table) {
  std::vector<double> tails(table.tails.size() / rows);
  for (std::size_t at = 0; at < tails.size(); ++at) {
    const std::size_t first = at % ResidueTable::depths * table.stride + at / ResidueTable::depths * rows;
    tails[at] = std::ranges::max(table.tails.subspan(first, rows));
  }
  return tails;
}

std::vector<uint2> steps_by_depth(const ResidueTable& table) {
  std::vector<uint2> steps(ResidueTable::depths);
  for (std::size_t depth = 0; depth < steps.size(); ++depth) {
    const auto of = [&](const std::vector<std::uint32_t>& ranks) -> unsigned {
      return divide_up(std::ranges::lower_bound(ranks, table.rank_at_depth(depth)) - ranks.begin(), step_classes);
    };
    steps[depth] = {of(table.heavy[0]), of(table.heavy[1])};
  }
  return steps;
}

/// The heavy classes in the order in which the finishing kernel reads them.
struct HeavyClasses {
  gpu::Buffer<double2> values;
  gpu::Buffer<double2> weights;
  gpu::Buffer<double> degrees;
  gpu::Buffer<double> row_tails;
  gpu::Buffer<double> square_tails;
  gpu::Buffer<uint2> steps_at_depth;
  HeavyView view;
};

HeavyClasses arrange_heavy_classes(const ResidueTable& table) {
  const std::vector<uint2> steps = steps_by_depth(table);
  std::vector<std::uint32_t> ranks((steps.back().x + steps.back().y) * step_classes);  // Rank 0 is padding.
  std::ranges::copy(table.heavy[0], ranks.begin());
  std::ranges::copy(table.heavy[1], ranks.begin() + steps.back().x * step_classes);
  HeavyClasses heavy{
      gpu::Buffer<double2>(table.stride * ranks.size() / 2),     gpu::Buffer<double2>(table.stride * ranks.size() / 2),
      gpu::Buffer<double>{table.magnitudes.first(table.stride)}, gpu::Buffer<double>{tails_by(1, table)},
      gpu::Buffer<double>{tails_by(square_side, table)},         gpu::Buffer<uint2>{steps}};
  heavy.view = {.values = heavy.values.data(),
                .weights = heavy.weights.data(),
                .degrees = heavy.degrees.data(),
                .inverse_order = table.inverse_z[0],
                .even_steps = steps.back().x,
                .steps = steps.back().x + steps.back().y,
                .row_tails = heavy.row_tails.data(),
                .square_tails = heavy.square_tails.data(),
                .tails_allowed = table.tails_allowed,
                .steps_at_depth = heavy.steps_at_depth.data()};

  const gpu::Buffer<std::uint32_t> device_ranks{ranks};
  const gpu::Buffer<double> inverse_z{table.inverse_z};
  const gpu::Buffer<double> magnitudes{table.magnitudes.first((table.heavy_classes() + 1) * table.stride)};
  gpu::for_each(
      table.stride * ranks.size(),
      [stride = table.stride, columns = ranks.size(), ranks = device_ranks.data(), inverse_z = inverse_z.data(),
       magnitudes = magnitudes.data(), values = reinterpret_cast<double*>(heavy.values.data()),
       weights = reinterpret_cast<double*>(heavy.weights.data())] __device__(std::size_t at) {
        const std::size_t row = at / columns;
        const std::size_t column = at % columns;
        const double value = ranks[column] == 0 ? 0 : magnitudes[ranks[column] * stride + row];
        weights[at] = value * inverse_z[ranks[column]];
        const std::size_t step = (row / square_side * columns + column) / step_classes;
        values[(step * square_side + row % square_side) * step_classes + column % step_classes] = value;
      });
  return heavy;
}

bool is_hopper() {
  return gpu::attribute(cudaDevAttrComputeCapabilityMajor) == 9 &&
         gpu::attribute(cudaDevAttrComputeCapabilityMinor) == 0;
}

}  // namespace

class GpuProducts::OnDevice {
 public:
  explicit OnDevice(const ResidueTable& table)
      : modulus_{table.modulus},
        residues_{std::span<const std::int8_t>{table.residues}},
        factors_{table.factors},
        view_{residues_.data(), factors_.data(), static_cast<unsigned>(table.stride), table.parity_begin[1],
              table.parity_begin[2]},
        heavy_{arrange_heavy_classes(table)} {}

  /// `first_j` is as in `Batch`.
  template <class Sink>
  void run(Range slabs, unsigned first_j, const Sink& sink, TensorKernel kernel, Progress& progress) const {
    const auto batch_of = [&](Range some) {
      return Batch{
          .slabs = some,
          .first_j = first_j,
          .across = first_j > 0 ? first_j : divide_up(some.end, tile_side),
          .primes = modulus_.primes,
          .most_stages = divide_up(std::max(view_.even_classes, view_.classes - view_.even_classes), stage_classes)};
    };
    const std::uint32_t together = Workspace::slabs_to_hold(batch_of(slabs));
    const Workspace space{batch_of(slabs), together};
    const auto work_before = [&](double slab) { return slab * slab * slab - std::pow(slabs.begin, 3); };
    const bool on_hopper = kernel == TensorKernel::best && is_hopper();
    for (std::uint32_t first = slabs.begin; first < slabs.end; first += together) {
      Batch batch = batch_of({first, std::min(slabs.end, first + together)});
      batch.stages = space.stages.data();
      batch.scaled = space.scaled.data();
      batch.plain = space.plain.data();
      batch.residues = space.residues.data();
      multiply_residues(batch, space, on_hopper);
      finish_values<<<batch.slabs.size() * batch.tiles() * squares_across * squares_across / finishing_warps,
                      finishing_warps * gpu::warp_size>>>(batch, heavy_.view, modulus_, sink);
      gpu::check_launch();
      if (batch.slabs.end % tile_side != 0) continue;
      gpu::check(cudaStreamSynchronize(nullptr), "multiplying on the GPU");
      progress.update("multiplying", work_before(batch.slabs.end) / work_before(slabs.end));
    }
  }

 private:
  void multiply_residues(const Batch& batch, const Workspace& space, bool on_hopper) const {
    const unsigned slabs = batch.slabs.size();
    select_classes<<<dim3(slabs, batch.primes, 2), selecting_threads>>>(batch, view_, space.lists.data(),
                                                                        space.stages.data());
    for (int prime = 0; prime < batch.primes; ++prime) {
      pack_operands<<<dim3(2 * batch.row_tiles(), batch.most_stages, 2 * slabs), packing_threads>>>(
          batch, view_, space.lists.data(), prime);
      if (on_hopper)
        multiply_on_hopper(batch, prime);
      else
        multiply_portably<<<dim3(2 * batch.tiles(), 2, slabs), portable_threads>>>(batch, prime, Reducer{prime});
    }
  }

  Modulus modulus_;
  gpu::Buffer<std::int8_t> residues_;
  gpu::Buffer<std::int8_t> factors_;
  ResidueView view_;
  HeavyClasses heavy_;
};

GpuProducts::GpuProducts(const ResidueTable& table) : device_{std::make_unique<OnDevice>(table)} {}
GpuProducts::GpuProducts(GpuProducts&&) noexcept = default;
GpuProducts::~GpuProducts() = default;

TableAnswer GpuProducts::count(const TableJob& job, TensorKernel kernel, Progress& progress) const {
  const DeviceTally tally{job};
  device_->run(job.slabs(), 0, TableSink{tally.view()}, kernel, progress);
  return tally.answer();
}

Array<Wide> GpuProducts::values(const BlockRows& block, TensorKernel kernel) const {
  const Box& box = block.box;
  const std::size_t slab_size = std::size_t{box.j.size()} * box.k.size();
  Array<Wide> values = allocate_coefficients(box.i.size() * slab_size);
  const gpu::Buffer<Wide> band(std::min(box.i.size(), band_slabs) * slab_size);
  for (std::uint32_t first = box.i.begin; first < box.i.end; first += band_slabs) {
    const Range slabs{first, std::min(box.i.end, first + band_slabs)};
    device_->run(slabs, box.j.begin / tile_side, BlockSink{{slabs, box.j, box.k}, band.data()}, kernel,
                 Progress::silent());
    gpu::copy(&values[(first - box.i.begin) * slab_size], band.data(), slabs.size() * slab_size * sizeof(Wide));
  }
  return values;
}

}  // namespace seedjudge::kronecker
