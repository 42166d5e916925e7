#pragma once

#include "runs/run_folder.hpp"
#include "runs/summary.hpp"

namespace seedjudge::runs {

struct LongJob {
  RunSummary summary;
  /// The result for the whole instance, once every shard is solved. Its "solve" time is the sum of the shards'.
  std::optional<Result> result;
};

/// Solves the shards of this process's slice that the run directory lacks. If the run is then complete, merges their
/// solutions, verifies the result and writes the manifest. The time limit applies to each shard.
LongJob run_long_job(RunPlan& run, const RunOptions& options, const Resources& resources);

}  // namespace seedjudge::runs
