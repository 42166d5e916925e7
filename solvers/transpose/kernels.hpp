#pragma once

#include "solvers/sparse/device_matrix.hpp"

namespace seedjudge::transpose {

using sparse::DeviceMatrix;

// Each fills in `out`, which has room for the transpose of a matrix with at least one entry.
void transpose_through_global_memory(const DeviceMatrix& dense, const DeviceMatrix& out);
void transpose_through_tiles(const DeviceMatrix& dense, const DeviceMatrix& out);
/// Returns false without doing anything if there are more than about 125 million entries, or if a block cannot have 97
/// KB of shared memory (73 KB for float32).
bool transpose_by_buckets(const DeviceMatrix& csr, const DeviceMatrix& out);
void transpose_by_radix(const DeviceMatrix& csr, const DeviceMatrix& out);

}  // namespace seedjudge::transpose
