#pragma once

#include "challenges/sparse/matrix.hpp"
#include "common/gpu/cuda.hpp"

namespace seedjudge::sparse {

/// A `Matrix` in the GPU's memory.
struct DeviceMatrix : Shape {
  /// Allocates uninitialised arrays, and adopts `row_index` if one is given. Throws a MachineError with the result's
  /// size if it does not fit.
  static DeviceMatrix for_result(const Shape& shape, gpu::Buffer<Index> row_index = {});
  static DeviceMatrix upload(const Matrix& matrix);

  template <class T>
  [[nodiscard]] T* values_as() const {
    return reinterpret_cast<T*>(values.data());
  }
  template <class T>
  [[nodiscard]] CsrView<T> csr() const {
    return {rows, cols, row_index.data(), columns.data(), values_as<T>()};
  }

  gpu::Buffer<Index> row_index;
  gpu::Buffer<Index> columns;
  gpu::Buffer<std::byte> values;
};

void list_row_of_each_entry(const DeviceMatrix& csr, Index* rows);
inline gpu::Buffer<Index> row_of_each_entry(const DeviceMatrix& csr) {
  gpu::Buffer<Index> rows(csr.entries);
  list_row_of_each_entry(csr, rows.data());
  return rows;
}

}  // namespace seedjudge::sparse
