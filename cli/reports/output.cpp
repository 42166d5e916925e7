#include "cli/reports/output.hpp"

#include <unistd.h>

#include <cstdio>

#include "arena/json.hpp"
#include "cli/options/shared_options.hpp"
#include "cli/reports/progress_bar.hpp"
#include "cli/reports/report_text.hpp"
#include "common/output_file.hpp"
#include "common/text/format.hpp"

namespace seedjudge::cli {

void print(std::string_view text) { write_file("-", text); }

void print_aside(std::string_view text) { std::fwrite(text.data(), 1, text.size(), stderr); }

void print_warning(std::string_view message) { print_aside(formatted("seedjudge: warning: {}\n", message)); }

void with_resources(const Arguments& arguments, const std::optional<std::filesystem::path>& output,
                    const std::function<void(const Resources&)>& job) {
  // A bar would garble a file that is being printed on the same terminal.
  const bool prints_to_terminal = output && is_standard_output(*output) && isatty(STDOUT_FILENO) == 1;
  ProgressBar progress{isatty(STDERR_FILENO) == 1 && !prints_to_terminal ? ProgressBar::Style::bar
                                                                         : ProgressBar::Style::hidden};
  ThreadPool threads{threads_of(arguments)};
  job({threads, device_of(arguments), progress, recount_of(arguments)});
}

void print_report(const Arguments& arguments, const std::optional<std::filesystem::path>& output, std::string_view text,
                  std::string_view json) {
  if (output && is_standard_output(*output))
    print_aside(text);
  else
    print(arguments.has("json") ? json : text);
}

ExitStatus print_report(const Arguments& arguments, const std::optional<std::filesystem::path>& output,
                        const Result& report) {
  print_report(arguments, output, report_text(report), report_json(report));
  return report.rejected() ? ExitStatus::rejected : ExitStatus::done;
}

ExitStatus run_and_report(const Arguments& arguments, const std::optional<std::filesystem::path>& output,
                          const std::function<Result(const Resources&)>& job) {
  Result report;
  with_resources(arguments, output, [&](const Resources& resources) { report = job(resources); });
  return print_report(arguments, output, report);
}

}  // namespace seedjudge::cli
