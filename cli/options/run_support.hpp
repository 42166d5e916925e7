#pragma once

#include <functional>

#include "cli/options/command.hpp"
#include "cli/reports/run_text.hpp"
#include "runs/cluster/ranks.hpp"
#include "runs/run_folder.hpp"
#include "runs/summary.hpp"

// What the commands that write or read a run's folder share.
namespace seedjudge::cli {

std::optional<runs::NonceRange> nonces_of(const Arguments& arguments);

Option sign_option();
std::optional<runs::SigningKey> signing_key_of(const Arguments& arguments);

/// --shard, --sign and --repair, which go with --out.
std::vector<Option> folder_options();

/// Runs `work` on this process's share of the job, as `runs::run_share` finds it. `work` gives the number of units it
/// ran.
void with_share(const Arguments& arguments, const SolveJob& job,
                const std::function<std::uint64_t(const runs::RunOptions&, const Resources&)>& work);

ExitStatus print_summary(const Arguments& arguments, const runs::RunSummary& summary);

}  // namespace seedjudge::cli
