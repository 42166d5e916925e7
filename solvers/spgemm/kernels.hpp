#pragma once

#include "solvers/sparse/device_matrix.hpp"

namespace seedjudge::spgemm {

using sparse::DeviceMatrix;

/// Allocates A·B, and adopts `offsets` as its row index. Throws if `entries` exceeds the index range or the memory.
using Allocate = std::function<DeviceMatrix(std::uint64_t entries, gpu::Buffer<sparse::Index> offsets)>;

// These return canonical CSR, with the bits that the CPU gives.
DeviceMatrix multiply_simply(const DeviceMatrix& a, const DeviceMatrix& b, const Allocate& allocate);
DeviceMatrix multiply_tuned(const DeviceMatrix& a, const DeviceMatrix& b, const Allocate& allocate);

}  // namespace seedjudge::spgemm
