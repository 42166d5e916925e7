#pragma once

#include <functional>
#include <string_view>

#include "arena/pipeline.hpp"
#include "cli/options/command.hpp"
#include "common/report/document.hpp"

namespace seedjudge::cli {

/// To standard output. Throws if that cannot be written, unless its reader has merely left.
void print(std::string_view text);
/// To standard error.
void print_aside(std::string_view text);
void print_warning(std::string_view message);

/// Runs a job that writes to `output` with the resources that the arguments allow, under a progress bar.
void with_resources(const Arguments& arguments, const std::optional<std::filesystem::path>& output,
                    const std::function<void(const Resources&)>& job);
/// Prints the form that the arguments ask for, after any warnings. If the job's `output` was standard output, the text
/// goes to standard error.
void print_report(const Arguments& arguments, const std::optional<std::filesystem::path>& output,
                  const report::Document& document);
/// The same for a report that a server has worded.
void print_report(const Arguments& arguments, const std::optional<std::filesystem::path>& output, std::string_view text,
                  std::string_view json);
/// The same for a Result, whose verdict gives the exit status.
ExitStatus print_report(const Arguments& arguments, const std::optional<std::filesystem::path>& output,
                        const Result& result);

/// Checks that the files of --output, --html and --csv can be written. Gives the one that is standard output, if any.
std::optional<std::filesystem::path> check_report_files(const Arguments& arguments);
/// Writes the files that --html and --csv name.
void save_report(const Arguments& arguments, const report::Document& document);

/// Does both for a job that ends in a Result.
ExitStatus run_and_report(const Arguments& arguments, const std::optional<std::filesystem::path>& output,
                          const std::function<Result(const Resources&)>& job);

}  // namespace seedjudge::cli
