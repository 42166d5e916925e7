#pragma once

#include "runs/cluster/ranks.hpp"
#include "runs/run_folder.hpp"
#include "runs/summary.hpp"

namespace seedjudge::runs {

inline constexpr std::uint64_t default_keep_bytes = 256 << 20;

struct BatchOptions {
  NonceList nonces{0, 1};
  /// How many nonces are solved at once. The default is one per thread, or just one on a GPU or for a challenge that is
  /// ranked by time.
  std::optional<unsigned> jobs;
  /// Valid solutions are stored until one takes more bytes than this, and from then on only their hashes. Rejected
  /// answers are kept until they take this many bytes together.
  std::uint64_t keep_bytes = default_keep_bytes;
};

/// Solves and verifies the nonces of this process's slice that the run directory lacks. Writes the manifest once the
/// run is complete.
RunSummary run_batch(RunPlan& run, const BatchOptions& batch, const RunOptions& options, const Resources& resources);

}  // namespace seedjudge::runs
