#pragma once

#include "runs/run_folder.hpp"
#include "runs/summary.hpp"

namespace seedjudge::runs {

struct LongJob {
  RunSummary summary;
  /// On the whole instance, once the folder has every shard. Its "solve" time is the sum of theirs.
  std::optional<Result> result;
};

/// Solves the shards of this process's share that the folder lacks. If it then has them all, merges their solutions,
/// verifies the result and seals the folder. The time limit holds for each shard.
LongJob run_long_job(RunPlan& run, const RunOptions& options, const Resources& resources);

}  // namespace seedjudge::runs
