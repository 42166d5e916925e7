#pragma once

#include "solvers/solver.hpp"
#include "solvers/sparse/device_matrix.hpp"

namespace seedjudge::sparse {

/// Measures the device time of `compute`, whose inputs are already on the device, and then downloads its result.
Solved<Matrix> solve_on_device(const std::function<DeviceMatrix()>& compute, ThreadPool& threads);

}  // namespace seedjudge::sparse
