#pragma once

#include <functional>
#include <string_view>

#include "arena/pipeline.hpp"
#include "cli/options/command.hpp"
#include "common/report/document.hpp"

namespace seedjudge::cli {

/// Prints to standard output. Throws if the write fails, except on a closed pipe.
void print(std::string_view text);
/// Prints to standard error.
void print_aside(std::string_view text);
void print_warning(std::string_view message);

/// Runs a job that writes to `output` with the resources that the arguments allow, under a progress bar.
void with_resources(const Arguments& arguments, const std::optional<std::filesystem::path>& output,
                    const std::function<void(const Resources&)>& job);
/// Prints any warnings, and then the report as text or JSON. If the job's `output` was standard output, the text goes
/// to standard error.
void print_report(const Arguments& arguments, const std::optional<std::filesystem::path>& output,
                  const report::Document& document);
/// The same for a report that is already rendered in both forms.
void print_report(const Arguments& arguments, const std::optional<std::filesystem::path>& output, std::string_view text,
                  std::string_view json);
/// The same for a Result, whose verdict gives the exit status.
ExitStatus print_report(const Arguments& arguments, const std::optional<std::filesystem::path>& output,
                        const Result& result);

/// Checks that the files of --output, --html and --csv can be written. Returns the one that is standard output, if any.
std::optional<std::filesystem::path> check_report_files(const Arguments& arguments);
/// Writes the files that --html and --csv name.
void save_report(const Arguments& arguments, const report::Document& document);

/// Calls `with_resources` and then `print_report`, for a job that returns a Result.
ExitStatus run_and_report(const Arguments& arguments, const std::optional<std::filesystem::path>& output,
                          const std::function<Result(const Resources&)>& job);

}  // namespace seedjudge::cli
