// A thread makes each row of the product by merging rows of B: once to count its entries, once to write them.
// Long rows leave most of the GPU idle, which is the first thing to improve.
//
// $ build/solver solve spgemm --track family=uniform,n=100000 --seed demo --solver mine
#include "challenges/spgemm/challenge.hpp"
#include "common/launch.cuh"
#include "solvers/sparse/solve_on_device.hpp"

namespace mine {

using namespace seedjudge;
using namespace seedjudge::sparse;

/// Calls emit(column, value) by rising column. `cursors` has room for a position in B for each entry of A.
template <class T, class Emit>
__device__ void merge_row(CsrView<T> a, CsrView<T> b, Index* cursors, Index row, Emit emit) {
  const Index begin = a.offsets[row], end = a.offsets[row + 1];
  const auto column_at = [&](Index i) {
    return cursors[i] < b.offsets[a.columns[i] + 1] ? b.columns[cursors[i]] : b.cols;
  };
  for (Index i = begin; i < end; ++i) cursors[i] = b.offsets[a.columns[i]];
  while (true) {
    Index column = b.cols;
    for (Index i = begin; i < end; ++i) column = min(column, column_at(i));
    if (column == b.cols) return;
    T sum = 0;
    for (Index i = begin; i < end; ++i)
      if (column_at(i) == column) sum += a.values[i] * b.values[cursors[i]++];
    emit(column, sum);
  }
}

template <class T>
DeviceMatrix multiply(CsrView<T> a, CsrView<T> b, Index entries_of_a, const Shape& shape) {
  const gpu::Buffer<Index> scratch(entries_of_a);
  const auto lengths = gpu::Buffer<Index>::zeros(a.rows + 1);
  Index *cursors = scratch.data(), *length_of = lengths.data();
  gpu::for_each(
      a.rows, [=] __device__(std::size_t row) { merge_row(a, b, cursors, row, [&](Index, T) { ++length_of[row]; }); });

  std::vector<Index> offsets = lengths.download();
  const std::uint64_t entries = counts_to_offsets(offsets);
  DeviceMatrix c = DeviceMatrix::for_result(shape.with_entries(entries, "the product"), gpu::Buffer{offsets});
  Index *start_of = c.row_index.data(), *columns = c.columns.data();
  T* values = c.values_as<T>();
  gpu::for_each(a.rows, [=] __device__(std::size_t row) {
    Index at = start_of[row];
    merge_row(a, b, cursors, row, [&](Index column, T value) {
      columns[at] = column;
      values[at++] = value;
    });
  });
  return c;
}

Solved<Matrix> solve(const spgemm::Instance& instance, const SolveRequest& request) {
  const DeviceMatrix a = DeviceMatrix::upload(instance.a);
  const DeviceMatrix b = DeviceMatrix::upload(instance.b);
  const auto compute = [&] {
    return a.precision == Precision::f32
               ? multiply(a.csr<float>(), b.csr<float>(), a.entries, instance.result_shape())
               : multiply(a.csr<double>(), b.csr<double>(), a.entries, instance.result_shape());
  };
  // It times the work apart from the transfers, for `bench`.
  return solve_on_device(compute, request.context.threads);
}

const SolverRegistration<spgemm::SparseProduct> registration{
    {.name = "mine", .summary = "A thread merges each row", .device = Device::gpu}, solve};

}  // namespace mine
