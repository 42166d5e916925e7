#pragma once

#include <functional>
#include <string_view>

#include "arena/jobs.hpp"
#include "cli/command.hpp"

namespace seedjudge::cli {

/// To standard output. Throws if that cannot be written, unless its reader has merely left.
void print(std::string_view text);
/// To standard error.
void print_aside(std::string_view text);

/// Runs a job with the resources that the arguments allow, under a progress bar, and prints its report. If the job's
/// `output` is standard output, the report goes to standard error.
ExitStatus run_and_report(const Arguments& arguments, const std::optional<std::filesystem::path>& output,
                          const std::function<Report(const Resources&)>& job);

}  // namespace seedjudge::cli
