#pragma once

#include "challenges/sparse/matrix.hpp"
#include "common/gpu/cuda.hpp"

namespace seedjudge::sparse {

struct CountSummary {
  std::uint64_t total;
  Index largest;
};

/// Computes an exclusive prefix sum in place. The last element is not a count, and receives the total. The summary
/// stays on the device, so the host waits only if it reads it.
gpu::Buffer<CountSummary> counts_to_offsets(const gpu::Buffer<Index>& counts);

/// Sums `size` counts in device memory. `size` must be at least 1.
std::uint64_t total_of(const Index* counts, Index size);

}  // namespace seedjudge::sparse
