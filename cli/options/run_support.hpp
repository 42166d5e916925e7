#pragma once

#include <functional>

#include "cli/options/command.hpp"
#include "runs/cluster/ranks.hpp"
#include "runs/run_folder.hpp"
#include "runs/summary.hpp"

// What the commands that write or read a run's folder share.
namespace seedjudge::cli {

std::optional<runs::NonceRange> nonces_of(const Arguments& arguments);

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

/// Until a run is sealed, a rank exits with 0 whatever has failed, as its launcher would kill the ranks that still
/// work.
ExitStatus status_of(const runs::RunSummary& summary);
ExitStatus print_summary(const Arguments& arguments, const runs::RunSummary& summary);

}  // namespace seedjudge::cli
