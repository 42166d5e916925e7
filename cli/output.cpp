#include "cli/output.hpp"

#include <unistd.h>

#include <cstdio>

#include "arena/json.hpp"
#include "cli/progress_bar.hpp"
#include "cli/report_text.hpp"
#include "cli/shared_options.hpp"
#include "common/output_file.hpp"

namespace seedjudge::cli {

void print(std::string_view text) {
  OutputFile output{"-"};
  output.write(text);
  output.commit();
}

void print_aside(std::string_view text) { std::fwrite(text.data(), 1, text.size(), stderr); }

ExitStatus run_and_report(const Arguments& arguments, const std::optional<std::filesystem::path>& output,
                          const std::function<Report(const Resources&)>& job) {
  const bool output_taken = output && is_standard_output(*output);
  const Report report = [&] {
    // A bar would garble a file that is being printed on the same terminal.
    ProgressBar progress{/*visible=*/isatty(STDERR_FILENO) == 1 && !(output_taken && isatty(STDOUT_FILENO) == 1)};
    ThreadPool threads{threads_of(arguments)};
    return job({threads, device_of(arguments), progress});
  }();
  if (output_taken)
    print_aside(report_text(report));
  else
    print(arguments.has("json") ? report_json(report) : report_text(report));
  return report.rejected() ? ExitStatus::rejected : ExitStatus::done;
}

}  // namespace seedjudge::cli
