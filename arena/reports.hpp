#pragma once

#include <span>

#include "arena/result.hpp"
#include "common/report/document.hpp"

namespace seedjudge {

inline constexpr const char* sample_remark = "only a sample was recounted; --recount all leaves nothing to chance";

/// The report of `generate`, `solve` and `verify`: the verdict on the first line, then the details.
report::Document report_of(const Result& result);
/// The report of `list`: the challenges with their tracks, solvers and settings.
report::Document catalogue_of(std::span<const AnyChallenge* const> challenges);

/// A verdict under the names that every report gives it.
report::Fields fields_of(const Verdict& verdict);
/// A solver's name or command, followed by "key=value" for each setting that has a value.
std::vector<std::string> solver_items(std::string solver, const Settings& settings);
/// Shows the end of what a solver printed, if it printed anything.
void show_log(report::Document& document, const std::string& stdout_tail, const std::string& stderr_tail);

}  // namespace seedjudge
