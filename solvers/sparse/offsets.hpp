#pragma once

#include "challenges/sparse/matrix.hpp"
#include "common/gpu/cuda.hpp"

namespace seedjudge::sparse {

struct CountSummary {
  std::uint64_t total;
  Index largest;
};

/// Replaces each count with the sum of those before it. The last place holds no count, and gets the total. The summary
/// stays on the device, so that only a caller who reads it has to wait.
gpu::Buffer<CountSummary> counts_to_offsets(const gpu::Buffer<Index>& counts);

/// Of at least one count on the device.
std::uint64_t total_of(const Index* counts, Index size);

}  // namespace seedjudge::sparse
