#pragma once

#include "challenges/sparse/matrix_arrays.hpp"
#include "solvers/seedjudge.h"
#include "solvers/sparse/device_matrix.hpp"

// Matrices in the device memory that the judge shares with a resident solver.
namespace seedjudge::sparse {

/// The instance's matrix whose arrays have this prefix.
inline DeviceMatrix matrix_in(const seedjudge_call& call, const std::string& prefix, Layout layout, const char* rows,
                              const char* cols) {
  const auto array = [&](const char* name) { return *seedjudge_get_array(&call, (prefix + name).c_str()); };
  const auto size = [&](const char* name) { return static_cast<Index>(seedjudge_get_parameter(&call, name)); };
  const seedjudge_array values = array("values");
  const Shape shape{layout, precision_for(Element{values.type}), size(rows), size(cols),
                    static_cast<Index>(values.size)};
  return {shape, gpu::Buffer<Index>::borrowing(array("offsets").data, shape.row_index_size()),
          gpu::Buffer<Index>::borrowing(array("columns").data, shape.columns_size()),
          gpu::Buffer<std::byte>::borrowing(values.data, shape.value_bytes())};
}

inline gpu::Buffer<Index> allocate_indices(const seedjudge_call& call, const char* name, std::size_t size) {
  return gpu::Buffer<Index>::borrowing(call.allocate(&call, name, SEEDJUDGE_I32, size), size);
}

/// Allocates the answer's columns and values, and adopts `row_index`.
inline DeviceMatrix allocate_answer(const seedjudge_call& call, const Shape& shape, gpu::Buffer<Index> row_index) {
  void* values =
      call.allocate(&call, "values", static_cast<std::uint32_t>(element_for(shape.precision)), shape.entries);
  return {shape, std::move(row_index), allocate_indices(call, "columns", shape.columns_size()),
          gpu::Buffer<std::byte>::borrowing(values, shape.value_bytes())};
}

}  // namespace seedjudge::sparse
