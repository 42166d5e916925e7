#pragma once

#include "runs/run_plan.hpp"

namespace seedjudge::runs {

/// The part of a run that one rank or array task has, with what it may use.
struct Slice {
  RunOptions options;
  unsigned threads = 1;
  std::vector<std::string> gpus;  ///< A rank has one at most.

  /// The part for one of the processes among which it is divided, one for each GPU.
  [[nodiscard]] Slice for_process(Shard process) const;
};

/// This process's slice is the one that the `options` name, or else that of Slurm's array task and the launcher's rank.
/// The ranks of a machine divide its `gpus`. Unless a number of `threads` was asked for, they divide its cores too.
Slice find_slice(RunOptions options, std::vector<std::string> gpus, std::optional<unsigned> threads);

}  // namespace seedjudge::runs
