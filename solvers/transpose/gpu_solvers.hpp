#pragma once

#include "solvers/sparse/solve_on_device.hpp"
#include "solvers/transpose/kernels.hpp"

namespace seedjudge::transpose {

/// Fills in `out`, which has room for the transpose of `matrix`. The matrix has at least one entry.
using Transposer = std::function<void(const DeviceMatrix& matrix, const DeviceMatrix& out)>;

/// The transposer that chooses the fastest method.
void transpose_tuned(const DeviceMatrix& matrix, const DeviceMatrix& out);

/// Uploads the matrix, measures the allocation of the result and `fill`, and fetches the result.
Solved<sparse::Matrix> solve_on_gpu(const sparse::Matrix& matrix, const SolveRequest& request, const Transposer& fill);

/// The same for a call whose matrix and result stay on the device. If `solver` supports only one layout, `layout` names
/// it.
void solve_call(const seedjudge_call& call, const Transposer& fill, std::optional<sparse::Layout> layout = {},
                std::string_view solver = {});

/// Throws InputError if the matrix is not of the one layout that a solver takes.
void require_layout(const sparse::Shape& matrix, sparse::Layout layout, std::string_view solver);

}  // namespace seedjudge::transpose
