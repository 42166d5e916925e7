#include "solvers/sparse/device_matrix.hpp"

#include "common/error.hpp"
#include "common/text/format.hpp"

namespace seedjudge::sparse {

DeviceMatrix DeviceMatrix::for_result(const Shape& shape, gpu::Buffer<Index> row_index) try {
  // Just try to allocate. Querying the free memory takes longer than a small product, and a failed request costs no
  // memory.
  if (row_index.size() == 0) row_index = gpu::Buffer<Index>(shape.row_index_size());
  return {shape, std::move(row_index), gpu::Buffer<Index>(shape.columns_size()),
          gpu::Buffer<std::byte>(shape.value_bytes())};
} catch (const MachineError& error) {
  throw MachineError{ErrorCode::out_of_memory,
                     formatted("the result needs {} bytes of GPU memory; {}", shape.bytes(), error.what())};
}

DeviceMatrix DeviceMatrix::upload(const Matrix& matrix) {
  return {matrix, gpu::Buffer<Index>{matrix.row_index}, gpu::Buffer<Index>{matrix.columns},
          gpu::Buffer<std::byte>{matrix.values}};
}

}  // namespace seedjudge::sparse
