#pragma once

#include "solvers/solver.hpp"
#include "solvers/sparse/device_matrix.hpp"

namespace seedjudge::sparse {

/// Measures `compute`, whose inputs are on the device already, and then fetches its result.
Solved<Matrix> solve_on_device(const std::function<DeviceMatrix()>& compute, ThreadPool& threads);

}  // namespace seedjudge::sparse
