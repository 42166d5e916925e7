#include "solvers/spgemm/gpu_solvers.hpp"

#include <utility>

#include "solvers/sparse/device_call.hpp"
#include "solvers/spgemm/result.hpp"

namespace seedjudge::spgemm {
namespace {

SolveOnDevice on_device(const Multiply& multiply) {
  return [multiply](const seedjudge_call& call, const Settings& settings) {
    solve_call(call, settings, multiply);
    return Facts{};
  };
}

const SolverRegistration<SparseProduct> simple{
    {.name = "gpu-simple",
     .summary = "The entry-level baseline: a block and a dense accumulator for each row",
     .device = Device::gpu,
     .settings = {result_setting()}},
    [](const Instance& instance, const SolveRequest& request) {
      return solve_on_gpu(instance, request, multiply_simply);
    },
    on_device(multiply_simply)};

const SolverRegistration<SparseProduct> tuned{
    {.name = "gpu",
     .summary = "Merges tiny rows, ranks scattered ones in tiles, and marks clustered ones in bitmaps",
     .device = Device::gpu,
     .preference = 1,
     .settings = {result_setting()}},
    [](const Instance& instance, const SolveRequest& request) {
      return solve_on_gpu(instance, request, multiply_tuned);
    },
    on_device(multiply_tuned)};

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

void solve_call(const seedjudge_call& call, const Settings& settings, const Multiply& multiply) {
  const DeviceMatrix a = sparse::matrix_in(call, "a_", sparse::Layout::csr, "rows", "inner");
  const DeviceMatrix b = sparse::matrix_in(call, "b_", sparse::Layout::csr, "inner", "cols");
  const sparse::Shape shape{sparse::Layout::csr, a.precision, a.rows, b.cols};
  const DeviceMatrix c = multiply(a, b, [&](std::uint64_t entries, gpu::Buffer<sparse::Index> offsets) {
    return sparse::allocate_answer(call, shape.with_entries(entries, product_name), std::move(offsets));
  });
  if (settings.text("result") == "coo")
    return list_row_of_each_entry(c, sparse::allocate_indices(call, "row_ids", c.entries).data());
  gpu::copy(sparse::allocate_indices(call, "offsets", c.row_index.size()).data(), c.row_index.data(),
            c.row_index.size() * sizeof(sparse::Index));
}

}  // namespace seedjudge::spgemm
