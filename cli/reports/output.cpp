#include "cli/reports/output.hpp"

#include <unistd.h>

#include <cstdio>

#include "arena/output_guard.hpp"
#include "arena/reports.hpp"
#include "cli/options/shared_options.hpp"
#include "cli/reports/progress_bar.hpp"
#include "common/output_file.hpp"
#include "common/report/render.hpp"
#include "common/text/format.hpp"
#include "common/text/user_text.hpp"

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

void print_report(const Arguments& arguments, const std::optional<std::filesystem::path>& output,
                  const report::Document& document) {
  for (const auto& block : document.blocks)
    if (const auto* prose = get_if<report::Document::Prose>(&block); prose && prose->role == report::Role::warning)
      print_warning(printable(prose->text));
  if (output && is_standard_output(*output))
    report::as_text(document, print_aside);
  else
    report::save(document, arguments.has("json") ? report::as_json : report::as_text, "-");
}

ExitStatus print_report(const Arguments& arguments, const std::optional<std::filesystem::path>& output,
                        const Result& result) {
  print_report(arguments, output, report_of(result));
  return result.rejected() ? ExitStatus::rejected : ExitStatus::done;
}

std::optional<std::filesystem::path> check_report_files(const Arguments& arguments) {
  std::optional<std::filesystem::path> printed;
  for (const char* option : {"output", "html", "csv"}) {
    const auto file = output_of(arguments, option);
    check_files({}, file);
    if (file && is_standard_output(*file)) printed = file;
  }
  return printed;
}

void save_report(const Arguments& arguments, const report::Document& document) {
  if (const auto file = output_of(arguments, "html")) report::save(document, report::as_page, *file);
  if (const auto file = output_of(arguments, "csv")) report::save(document, report::as_csv, *file);
}

ExitStatus run_and_report(const Arguments& arguments, const std::optional<std::filesystem::path>& output,
                          const std::function<Result(const Resources&)>& job) {
  Result result;
  with_resources(arguments, output, [&](const Resources& resources) { result = job(resources); });
  return print_report(arguments, output, result);
}

}  // namespace seedjudge::cli
