#pragma once

#include <functional>

#include "cli/options/command.hpp"
#include "runs/cluster/ranks.hpp"
#include "runs/run_folder.hpp"
#include "runs/summary.hpp"

// Helpers for the commands that read or write a run directory.
namespace seedjudge::cli {

Option jobs_option();
std::optional<unsigned> jobs_of(const Arguments& arguments);

Option sign_option();
std::optional<runs::SigningKey> signing_key_of(const Arguments& arguments);

/// --shard, --sign and --repair, which go with --out.
std::vector<Option> folder_options();

/// Calls `work` on this process's slice of a run, under a progress bar, and gives each further GPU a process
/// that does the same. Call it before CUDA has started. `work` gives the number of work items that it ran.
void on_slice(const Arguments& arguments, const runs::RunOptions& options, bool may_use_gpu,
              const std::function<std::uint64_t(const runs::RunOptions&, const Resources&)>& work);
runs::RunOptions run_options_of(const Arguments& arguments);
/// Hides the signing key from the solver.
Request without_key(const Arguments& arguments, Request request);

/// Plans a run, and calls `work` on this process's slice of it. `work` gives the number of work items that it ran.
using SliceWork = std::function<std::uint64_t(runs::RunPlan&, const runs::RunOptions&, const Resources&)>;
void with_slice(const Arguments& arguments, Request request, const SliceWork& work);

/// A rank exits with 0 while the run has no manifest, even after failures, because its launcher would otherwise kill
/// the ranks that are still working.
ExitStatus status_of(const runs::RunSummary& summary);
ExitStatus print_summary(const Arguments& arguments, const runs::RunSummary& summary);

}  // namespace seedjudge::cli
