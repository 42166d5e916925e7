#pragma once

#include "solvers/sparse/solve_on_device.hpp"
#include "solvers/spgemm/kernels.hpp"

namespace seedjudge::spgemm {

struct Instance;

using Multiply = std::function<DeviceMatrix(const DeviceMatrix& a, const DeviceMatrix& b, const Allocate& allocate)>;

/// Uploads the factors, measures `multiply` and any change of layout, and fetches the result. A COO result that would
/// not fit on the GPU or the host is refused as soon as it is counted.
Solved<sparse::Matrix> solve_on_gpu(const Instance& instance, const SolveRequest& request, const Multiply& multiply);

/// The same for a call whose factors and result stay on the device.
void solve_call(const seedjudge_call& call, const Settings& settings, const Multiply& multiply);

}  // namespace seedjudge::spgemm
