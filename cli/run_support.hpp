#pragma once

#include <functional>

#include "arena/runs/ranks.hpp"
#include "arena/runs/run_folder.hpp"
#include "arena/runs/summary.hpp"
#include "cli/command.hpp"
#include "cli/run_text.hpp"

// What the commands that write or read a run's folder share.
namespace seedjudge::cli {

std::optional<runs::NonceRange> nonces_of(const Arguments& arguments);

Option sign_option();
std::optional<receipts::SigningKey> signing_key_of(const Arguments& arguments);

/// --shard, --sign and --repair, which go with --out.
std::vector<Option> folder_options();

/// Runs `work` on this process's share of the job, as `runs::run_share` finds it. `work` gives the number of units it
/// ran.
void with_share(const Arguments& arguments, const SolveJob& job,
                const std::function<std::uint64_t(const runs::RunOptions&, const Resources&)>& work);

ExitStatus print_summary(const Arguments& arguments, const runs::RunSummary& summary);

}  // namespace seedjudge::cli
