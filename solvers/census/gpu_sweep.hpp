#pragma once

#include <vector>

#include "challenges/census/solution.hpp"
#include "common/context.hpp"

namespace seedjudge::census {

/// How the GPU's work is cut up. None of it changes a result.
struct GpuPlan {
  std::uint64_t batch = 1 << 26;           ///< Ranks in flight on one stream; at most 2^30.
  std::uint32_t queue = 1 << 22;           ///< The capacity for undecided graphs; at least 1.
  std::vector<std::uint32_t> runs{64, 8};  ///< Runs of ranks to refute at once. Each length divides the one before.
  std::vector<unsigned> budgets{0, 16, 128, 1024};  ///< Classes that the exact search may try in each further pass.
  unsigned streams = 4;
};

struct GpuSweep {
  std::vector<ChunkRecord> chunks;
  std::uint64_t finished_on_host = 0;  ///< Graphs that no GPU pass decided within its budget.
  std::uint64_t reruns = 0;            ///< Ranges that overfilled the queue, and were done again in halves.
};

/// The family's graphs have at most 64 edges.
GpuSweep sweep_on_gpu(const Sweep& sweep, const GpuPlan& plan, const Context& context);

}  // namespace seedjudge::census
