#include "solvers/spgemm/gpu_solvers.hpp"

#include <utility>

#include "solvers/spgemm/result.hpp"

namespace seedjudge::spgemm {
namespace {

const SolverRegistration<SparseProduct> simple{
    {.name = "gpu-simple",
     .summary = "The entry-level baseline: a block and a dense accumulator for each row",
     .device = Device::gpu,
     .settings = {result_setting()}},
    [](const Instance& instance, const SolveRequest& request) {
      return solve_on_gpu(instance, request, multiply_simply);
    }};

const SolverRegistration<SparseProduct> tuned{
    {.name = "gpu",
     .summary = "Merges tiny rows, ranks scattered ones in tiles, and marks clustered ones in bitmaps",
     .device = Device::gpu,
     .preference = 1,
     .settings = {result_setting()}},
    [](const Instance& instance, const SolveRequest& request) {
      return solve_on_gpu(instance, request, multiply_tuned);
    }};

}  // namespace

Solved<sparse::Matrix> solve_on_gpu(const Instance& instance, const SolveRequest& request, const Multiply& multiply) {
  refuse_plainly_oversized(instance);
  const DeviceMatrix a = DeviceMatrix::upload(instance.a);
  const DeviceMatrix b = instance.is_square_of_a() ? DeviceMatrix{} : DeviceMatrix::upload(instance.b);
  const bool as_coo = wants_coo(request);
  gpu::Buffer<sparse::Index> entry_rows;
  const Allocate allocate = [&](std::uint64_t entries, gpu::Buffer<sparse::Index> offsets) {
    sparse::Shape shape = checked_shape(instance, entries, as_coo ? sparse::Layout::coo : sparse::Layout::csr);
    if (!as_coo) return DeviceMatrix::for_result(shape, std::move(offsets));
    shape.layout = sparse::Layout::coo;
    DeviceMatrix c = DeviceMatrix::for_result(shape);
    entry_rows = std::exchange(c.row_index, std::move(offsets));
    c.layout = sparse::Layout::csr;
    return c;
  };
  const auto compute = [&] {
    DeviceMatrix c = multiply(a, instance.is_square_of_a() ? a : b, allocate);
    if (as_coo) {
      list_row_of_each_entry(c, entry_rows.data());
      c.row_index = std::move(entry_rows);
      c.layout = sparse::Layout::coo;
    }
    return c;
  };
  return sparse::solve_on_device(compute, request.context.threads);
}

}  // namespace seedjudge::spgemm
