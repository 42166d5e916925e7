#include "solvers/sparse/offsets.hpp"
#include "solvers/sparse/teams.cuh"
#include "solvers/spgemm/kernels.hpp"

namespace seedjudge::spgemm {
namespace {

using namespace sparse;

constexpr Index simple_threads = 256;
constexpr Index marks_per_word = 32;

/// Each block loops over rows, with a dense accumulator and a bitmap in global memory, which it clears after use. If
/// `columns` is null, it only stores each row's length in `offsets`.
template <class T>
__global__ void multiply_rows(CsrView<T> a, CsrView<T> b, T* all_sums, Index* all_marks, Index* offsets, Index* columns,
                              T* values) {
  __shared__ Index first_word, end_word;
  T* sums = all_sums + std::size_t{blockIdx.x} * b.cols;
  Index* marks = all_marks + std::size_t{blockIdx.x} * divide_up(b.cols, marks_per_word);
  for (Index row = blockIdx.x; row < a.rows; row += gridDim.x) {
    __syncthreads();
    if (threadIdx.x == 0) first_word = b.cols, end_word = 0;
    __syncthreads();
    for (Index i = a.offsets[row]; i < a.offsets[row + 1]; ++i) {
      // The columns of one row of B differ, so a barrier between rows is all that the order of the sums needs.
      for (Index j = b.offsets[a.columns[i]] + threadIdx.x; j < b.offsets[a.columns[i] + 1]; j += simple_threads) {
        const Index column = b.columns[j];
        if (columns != nullptr) sums[column] += a.values[i] * b.values[j];
        atomicOr(&marks[column / marks_per_word], 1U << column % marks_per_word);
        atomicMin(&first_word, column / marks_per_word);
        atomicMax(&end_word, column / marks_per_word + 1);
      }
      __syncthreads();
    }
    Index length = 0;
    for (Index start = first_word; start < end_word; start += simple_threads) {
      const Index word = start + threadIdx.x;
      Index mask = word < end_word ? marks[word] : 0;
      if (mask != 0) marks[word] = 0;
      const Sums<Index> found = block_sums<Index>(__popc(mask));
      if (columns != nullptr)
        for (Index at = offsets[row] + length + found.before; mask != 0; mask &= mask - 1, ++at) {
          columns[at] = word * marks_per_word + __ffs(mask) - 1;
          values[at] = sums[columns[at]];
          sums[columns[at]] = 0;
        }
      length += found.total;
    }
    if (columns == nullptr && threadIdx.x == 0) offsets[row] = length;
  }
}

template <class T>
DeviceMatrix multiply_as(const DeviceMatrix& a, const DeviceMatrix& b, const Allocate& allocate) {
  constexpr std::size_t accumulator_budget = std::size_t{1} << 30;
  const Index blocks =
      std::min<std::size_t>({a.rows, blocks_to_fill_gpu(), accumulator_budget / (sizeof(T) * b.cols + 1) + 1});
  const auto sums = gpu::Buffer<T>::zeros(std::size_t{blocks} * b.cols);
  const auto marks = gpu::Buffer<Index>::zeros(std::size_t{blocks} * divide_up(b.cols, marks_per_word));
  const auto run = [&](Index* offsets, Index* columns, T* values) {
    launch(multiply_rows<T>, {blocks, simple_threads}, a.csr<T>(), b.csr<T>(), sums.data(), marks.data(), offsets,
           columns, values);
  };
  gpu::Buffer<Index> offsets(a.row_index_size());
  run(offsets.data(), nullptr, nullptr);
  const std::uint64_t entries = counts_to_offsets(offsets).read(0).total;
  DeviceMatrix c = allocate(entries, std::move(offsets));
  if (entries > 0) run(c.row_index.data(), c.columns.data(), c.values_as<T>());
  return c;
}

}  // namespace

DeviceMatrix multiply_simply(const DeviceMatrix& a, const DeviceMatrix& b, const Allocate& allocate) {
  return with_value_type(a.precision, [&]<class T>(T) { return multiply_as<T>(a, b, allocate); });
}

}  // namespace seedjudge::spgemm
