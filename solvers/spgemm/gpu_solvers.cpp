#include "solvers/spgemm/gpu_solvers.hpp"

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
     .summary = "Sorts short rows in registers, and ranks the columns of the others with bitmaps",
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
  const auto compute = [&] {
    DeviceMatrix c = multiply(a, instance.is_square_of_a() ? a : b);
    if (as_coo) {
      c.row_index = row_of_each_entry(c);
      c.layout = sparse::Layout::coo;
    }
    return c;
  };
  return sparse::solve_on_device(compute, request.context.threads);
}

DeviceMatrix allocate_product(const DeviceMatrix& a, const DeviceMatrix& b, std::uint64_t entries,
                              gpu::Buffer<sparse::Index> offsets) {
  const sparse::Shape shape{sparse::Layout::csr, a.precision, a.rows, b.cols};
  return DeviceMatrix::for_result(shape.with_entries(entries, product_name), std::move(offsets));
}

}  // namespace seedjudge::spgemm
