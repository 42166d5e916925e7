#include "solvers/transpose/gpu_solvers.hpp"

#include "challenges/transpose/challenge.hpp"
#include "common/text/format.hpp"
#include "solvers/sparse/device_call.hpp"

namespace seedjudge::transpose {

void transpose_tuned(const DeviceMatrix& matrix, const DeviceMatrix& out) {
  if (matrix.layout == sparse::Layout::dense) return transpose_through_tiles(matrix, out);
  // The radix sort starts sooner, and up to this width it takes only two passes.
  const bool small = matrix.entries <= (matrix.cols <= 1 << 18 ? 3'000'000 : 1'000'000);
  if (small || !transpose_by_buckets(matrix, out)) transpose_by_radix(matrix, out);
}

namespace {

const SolverRegistration<Transposition> simple{
    {.name = "gpu-simple",
     .summary = "Dense only: a thread for each entry, straight through global memory",
     .device = Device::gpu},
    [](const Instance& instance, const SolveRequest& request) {
      require_layout(instance.matrix, sparse::Layout::dense, "gpu-simple");
      return solve_on_gpu(instance.matrix, request, transpose_through_global_memory);
    },
    [](const seedjudge_call& call, const Settings& /*settings*/) {
      solve_call(call, transpose_through_global_memory, sparse::Layout::dense, "gpu-simple");
      return Facts{};
    }};

const SolverRegistration<Transposition> tuned{
    {.name = "gpu",
     .summary = "Sorts tiles and gathers buckets of columns if sparse, and tiles in shared memory if dense",
     .device = Device::gpu,
     .preference = 1},
    [](const Instance& instance, const SolveRequest& request) {
      return solve_on_gpu(instance.matrix, request, transpose_tuned);
    },
    [](const seedjudge_call& call, const Settings& /*settings*/) {
      solve_call(call, transpose_tuned);
      return Facts{};
    }};

void transpose_into(const DeviceMatrix& matrix, DeviceMatrix& out, const Transposer& fill) {
  if (matrix.entries > 0)
    fill(matrix, out);
  else
    out.row_index.fill_bytes(0);
}

}  // namespace

Solved<sparse::Matrix> solve_on_gpu(const sparse::Matrix& matrix, const SolveRequest& request, const Transposer& fill) {
  const DeviceMatrix given = DeviceMatrix::upload(matrix);
  const auto compute = [&] {
    DeviceMatrix out = DeviceMatrix::for_result(given.transposed());
    transpose_into(given, out, fill);
    return out;
  };
  return sparse::solve_on_device(compute, request.context.threads);
}

void solve_call(const seedjudge_call& call, const Transposer& fill, std::optional<sparse::Layout> layout,
                std::string_view solver) {
  const bool is_dense = seedjudge_get_parameter(&call, "dense") != 0;
  const DeviceMatrix given =
      sparse::matrix_in(call, "", is_dense ? sparse::Layout::dense : sparse::Layout::csr, "rows", "cols");
  if (layout) require_layout(given, *layout, solver);
  const sparse::Shape shape = given.transposed();
  DeviceMatrix out =
      sparse::allocate_answer(call, shape, sparse::allocate_indices(call, "offsets", shape.row_index_size()));
  transpose_into(given, out, fill);
}

void require_layout(const sparse::Shape& matrix, sparse::Layout layout, std::string_view solver) {
  if (matrix.layout != layout)
    throw InputError{ErrorCode::unsupported, formatted("the solver {} takes only {} matrices", solver,
                                                       layout == sparse::Layout::dense ? "dense" : "sparse")};
}

}  // namespace seedjudge::transpose
