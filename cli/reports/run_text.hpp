#pragma once

#include "cli/reports/table.hpp"
#include "runs/summary.hpp"

// A run as people read it. It may come from anywhere, so what it says is made printable.
namespace seedjudge::cli {

/// As `items_of`, for facts that come from a run.
std::vector<std::string> printable_items(const Facts& facts);
/// "CHALLENGE TRACK, nonces 0..99".
std::string job_title(const runs::Job& job);
void add_solver_row(Table& table, const runs::Job& job);

std::string summary_text(const runs::RunSummary& summary);

}  // namespace seedjudge::cli
