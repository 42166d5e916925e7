#include <limits>

#include "challenges/sparse/structure.hpp"
#include "common/launch.cuh"
#include "common/text.hpp"
#include "solvers/sparse/lent_matrix.hpp"
#include "solvers/sparse/owners.cuh"
#include "solvers/spgemm/kernels.hpp"
#include "solvers/transpose/gpu_solvers.hpp"

namespace seedjudge::sparse {
namespace {

/// Every thread that finds something stores a 1, so no store needs to be atomic.
struct Findings {
  unsigned is_malformed;
  unsigned is_unsorted;
  unsigned has_huge_values;
};

/// No sum of products of values below this can overflow, as a row has at most 2^28 entries.
template <class T>
constexpr T huge = sizeof(T) == sizeof(float) ? static_cast<T>(0x1p48) : static_cast<T>(0x1p496);

template <class T>
void inspect_values(const T* values, Index entries, Findings* found) {
  gpu::for_each(entries, [=, bound = huge<T>] __device__(std::size_t at) {
    if (!isfinite(values[at])) found->is_malformed = 1;
    if (fabs(values[at]) >= bound) found->has_huge_values = 1;
  });
}

void inspect_pattern(const DeviceMatrix& csr, const gpu::Buffer<Findings>& findings) {
  Findings* found = findings.data();
  const Index* offsets = csr.row_index.data();
  const Index* columns = csr.columns.data();
  gpu::for_each(csr.row_index.size(), [=, rows = csr.rows, entries = csr.entries] __device__(std::size_t row) {
    const bool fits = row == rows ? offsets[row] == entries : offsets[row] <= offsets[row + 1];
    if (!fits || (row == 0 && offsets[0] != 0)) found->is_malformed = 1;
  });
  // The search for an entry's row relies on sound offsets.
  if (findings.read(0).is_malformed != 0) return;
  for_each_with_owner(offsets, csr.rows, csr.entries, [=, cols = csr.cols] __device__(Index at, Index row) {
    if (columns[at] >= cols) found->is_malformed = 1;
    if (at > offsets[row] && columns[at] <= columns[at - 1]) found->is_unsorted = 1;
  });
}

Findings inspect(const DeviceMatrix& matrix) {
  const auto findings = gpu::Buffer<Findings>::zeros(1);
  if (matrix.layout == Layout::csr) inspect_pattern(matrix, findings);
  if (matrix.precision == Precision::f32)
    inspect_values(matrix.values_as<float>(), matrix.entries, findings.data());
  else
    inspect_values(matrix.values_as<double>(), matrix.entries, findings.data());
  return findings.read(0);
}

template <class T>
Array<T> downloaded(const Array<const T>& device) {
  Array<T> host(device.size());
  gpu::copy(host.data(), device.data(), device.size_bytes());
  return host;
}

/// The host's check has the words for each fault.
[[noreturn]] void explain_fault(const Matrix& lent, std::string_view name) {
  ThreadPool threads{1};
  checked_input({lent, downloaded(lent.row_index), downloaded(lent.columns), downloaded(lent.values)}, std::nullopt,
                name, threads);
  throw InputError{ErrorCode::inconsistent, concat(name, " changed while it was being checked")};
}

/// The kernels load several items at once, so an array that starts in the middle of an allocation is copied.
template <class T>
gpu::Buffer<T> aligned(const Array<const T>& device) {
  constexpr std::uintptr_t alignment = 256;
  if (reinterpret_cast<std::uintptr_t>(device.data()) % alignment == 0)
    return gpu::Buffer<T>::borrowing(device.data(), device.size());
  return gpu::Buffer<T>{std::span<const T>{device}};
}

struct Checked {
  DeviceMatrix matrix;
  bool has_huge_values;
};

Checked checked(const Matrix& lent, std::string_view name) {
  if (std::max(lent.rows, lent.cols) > max_dimension || lent.row_index.size() != lent.row_index_size() ||
      lent.columns.size() != lent.columns_size() || lent.values.size() != lent.value_bytes())
    explain_fault(lent, name);
  DeviceMatrix matrix{lent, aligned(lent.row_index), aligned(lent.columns), aligned(lent.values)};
  const Findings found = inspect(matrix);
  if (found.is_malformed != 0) explain_fault(lent, name);
  if (found.is_unsorted != 0)
    throw UnsortedMatrix{ErrorCode::inconsistent, concat(name, ": the columns of each row must strictly ascend"), name};
  return {std::move(matrix), found.has_huge_values != 0};
}

template <class T>
Array<const T> shared(gpu::Buffer<T> buffer) {
  // The last user may have queued work on a stream of its own.
  const std::shared_ptr<gpu::Buffer<T>> owner{new gpu::Buffer<T>{std::move(buffer)}, [](gpu::Buffer<T>* done) {
                                                cudaDeviceSynchronize();
                                                delete done;
                                              }};
  return {{owner->data(), owner->size()}, owner};
}

Matrix handed_over(DeviceMatrix result) {
  gpu::check(cudaStreamSynchronize(cudaStreamPerThread), "running on the GPU");
  return {result, shared(std::move(result.row_index)), shared(std::move(result.columns)),
          shared(std::move(result.values))};
}

void require_first_gpu() {
  int device = 0;
  gpu::check(cudaGetDevice(&device), "finding the GPU");
  if (device != 0)
    throw InputError{ErrorCode::unsupported,
                     concat("the current GPU is number ", device,
                            ", and only number 0 can be used; choose that one with CUDA_VISIBLE_DEVICES")};
}

}  // namespace

Matrix multiply_lent(const Matrix& a, const Matrix& b) {
  require_first_gpu();
  if (a.layout != Layout::csr || b.layout != Layout::csr || a.precision != b.precision)
    throw InputError{ErrorCode::unsupported, "factors on the GPU must be sparse, and of one precision"};
  require_matching_factors(a, b);
  const Checked left = checked(a, "A");
  const auto other = &a == &b ? std::nullopt : std::optional{checked(b, "B")};
  const Checked& right = other ? *other : left;
  const Shape shape{Layout::csr, a.precision, a.rows, b.cols};
  const auto allocate = [&](std::uint64_t entries, gpu::Buffer<Index> offsets) {
    return DeviceMatrix::for_result(shape.with_entries(entries, "the product"), std::move(offsets));
  };
  DeviceMatrix product = spgemm::multiply_tuned(left.matrix, right.matrix, allocate);
  if ((left.has_huge_values || right.has_huge_values) && inspect(product).is_malformed != 0)
    throw InputError{ErrorCode::overflow, concat("the product overflows ", name_of(a.precision))};
  return handed_over(std::move(product));
}

Matrix transpose_lent(const Matrix& matrix) {
  require_first_gpu();
  const DeviceMatrix given = checked(matrix, "the matrix").matrix;
  DeviceMatrix out = DeviceMatrix::for_result(given.transposed());
  if (given.entries > 0)
    transpose::transpose_tuned(given, out);
  else
    out.row_index.fill_bytes(0);
  return handed_over(std::move(out));
}

void release_unused_device_memory() {
  cudaMemPool_t pool = nullptr;
  gpu::synchronize();
  gpu::check(cudaDeviceGetDefaultMemPool(&pool, 0), "finding the GPU's memory pool");
  gpu::check(cudaMemPoolTrimTo(pool, 0), "releasing GPU memory");
}

}  // namespace seedjudge::sparse
