#pragma once

#include <functional>

#include "arena/runs/ranks.hpp"
#include "arena/runs/run_folder.hpp"
#include "arena/runs/summary.hpp"
#include "cli/command.hpp"
#include "cli/table.hpp"

// What the commands that write or read a run's folder share.
namespace seedjudge::cli {

std::optional<runs::NonceRange> nonces_of(const Arguments& arguments);

Option sign_option();
std::optional<receipts::SigningKey> signing_key_of(const Arguments& arguments);

/// --shard, --sign and --repair, which go with --out.
std::vector<Option> folder_options();

/// Runs `work` on this process's share of the job: by --shard, by the launcher's ranks, and with a process for each
/// GPU where there are several. It gives the number of units it ran.
void with_share(const Arguments& arguments, const SolveJob& job,
                const std::function<std::uint64_t(const runs::RunOptions&, const Resources&)>& work);

/// As `items_of`, for facts that come from a run.
std::vector<std::string> printable_items(const Facts& facts);
/// "CHALLENGE TRACK, nonces 0..99".
std::string job_title(const receipts::Job& job);
void add_solver_row(Table& table, const receipts::Job& job);
ExitStatus print_summary(const Arguments& arguments, const runs::RunSummary& summary);

}  // namespace seedjudge::cli
