// Gathers the entries of each column with atomic additions, then ranks them by row. A thread serves each entry.
// Ranking takes the square of a column's length, which is the first thing to improve.
//
// $ build/solver solve transpose --track family=uniform,n=100000 --seed demo --solver mine
#include "challenges/transpose/challenge.hpp"
#include "common/launch.cuh"
#include "solvers/sparse/solve_on_device.hpp"

namespace mine {

using namespace seedjudge;
using namespace seedjudge::sparse;

template <class T>
DeviceMatrix transpose_dense(const DeviceMatrix& a) {
  DeviceMatrix t = DeviceMatrix::for_result(a.transposed());
  T *from = a.values_as<T>(), *to = t.values_as<T>();
  const Index rows = a.rows, cols = a.cols;
  gpu::for_each(a.entries, [=] __device__(std::size_t i) { to[i % cols * rows + i / cols] = from[i]; });
  return t;
}

template <class T>
DeviceMatrix transpose_sparse(const DeviceMatrix& a) {
  const CsrView<T> in = a.csr<T>();
  const auto counts = gpu::Buffer<Index>::zeros(a.cols + 1);
  const gpu::Buffer<Index> arrivals(a.entries), gathered(a.entries), rows = row_of_each_entry(a);
  Index *count_of = counts.data(), *arrival = arrivals.data(), *unsorted = gathered.data(), *row_of = rows.data();
  gpu::for_each(a.entries, [=] __device__(std::size_t i) { arrival[i] = atomicAdd(&count_of[in.columns[i]], 1U); });

  std::vector<Index> offsets = counts.download();
  counts_to_offsets(offsets);
  DeviceMatrix t = DeviceMatrix::for_result(a.transposed(), gpu::Buffer{offsets});
  Index *start_of = t.row_index.data(), *columns = t.columns.data();
  T* values = t.values_as<T>();
  gpu::for_each(a.entries,
                [=] __device__(std::size_t i) { unsorted[start_of[in.columns[i]] + arrival[i]] = row_of[i]; });
  gpu::for_each(a.entries, [=] __device__(std::size_t i) {
    const Index begin = start_of[in.columns[i]], end = start_of[in.columns[i] + 1];
    Index at = begin;
    for (Index j = begin; j < end; ++j) at += unsorted[j] < row_of[i];
    columns[at] = row_of[i];
    values[at] = in.values[i];
  });
  return t;
}

Solved<Matrix> solve(const transpose::Instance& instance, const SolveRequest& request) {
  const DeviceMatrix a = DeviceMatrix::upload(instance.matrix);
  const auto compute = [&] {
    return with_value_type(a.precision, [&]<class T>(T) {
      return a.layout == Layout::dense ? transpose_dense<T>(a) : transpose_sparse<T>(a);
    });
  };
  // It times the work apart from the transfers, for `bench`.
  return solve_on_device(compute, request.context.threads);
}

const SolverRegistration<transpose::Transposition> registration{
    {.name = "mine", .summary = "Gathers each column, then ranks it", .device = Device::gpu}, solve};

}  // namespace mine
