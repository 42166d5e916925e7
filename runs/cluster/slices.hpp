#pragma once

#include "runs/run_folder.hpp"

namespace seedjudge::runs {

/// Does one process's part with so many threads, and gives the number of units it ran.
using ShareWork = std::function<std::uint64_t(const RunOptions&, unsigned threads)>;

/// Narrows the `options` to this process's share of the job, and runs `work` on it. The job is cut by the options' own
/// cuts, or else by Slurm's array task and the launcher's ranks. Without ranks, each GPU then gets a process.
///
/// Those processes divide the `threads` among them, but a rank keeps all that were asked for. Without a number, the
/// cores are divided. Call it before CUDA or any thread has started.
void run_slice(RunOptions options, bool may_use_gpu, std::optional<unsigned> threads, const ShareWork& work);

}  // namespace seedjudge::runs
