#include "runs/workbench/rerun.hpp"

#include <unistd.h>

#include <csignal>

#include "cli/options/shared_options.hpp"
#include "cli/reports/output.hpp"
#include "cli/reports/progress_bar.hpp"
#include "common/text/format.hpp"

namespace seedjudge::cli {
namespace {

Command rerun_command();

/// A linked solver runs in this process, so the debugger must run the whole command. Restart under it, without --under.
[[noreturn]] void restart_under(const std::string& tool, const Arguments& arguments) {
  std::vector<std::string> words{"sh",   "-c", tool + " \"$@\"", "sh", std::filesystem::read_symlink("/proc/self/exe"),
                                 "rerun"};
  for (const Option& option : rerun_command().all_options()) {
    if (option.name == "under" || !arguments.has(option.name)) continue;
    if (option.value_name.empty())
      words.push_back("--" + option.name);
    else
      for (const std::string& value : arguments.values(option.name))
        words.push_back(formatted("--{}={}", option.name, value));
  }
  words.insert(words.end(), {"--", arguments.operands().front()});
  std::vector<char*> pointers(words.size() + 1);
  std::ranges::transform(words, pointers.begin(), [](std::string& word) { return word.data(); });
  execv("/bin/sh", pointers.data());
  throw MachineError{"cannot start /bin/sh"};
}

ExitStatus rerun_nonce(const Arguments& arguments) {
  if (arguments.operands().size() != 1)
    throw InputError{ErrorCode::missing_argument, "name one run: its folder, or an archive of it"};
  const std::optional<std::uint64_t> nonce = nonce_of(arguments);
  if (!nonce) throw InputError{ErrorCode::missing_argument, "say which nonce to solve again, with --nonce N"};
  const runs::RerunRequest request{*nonce, solver_of(arguments), arguments.value("under").value_or(""),
                                   output_of(arguments)};
  check_report_files(arguments);
  open_challenges(arguments);
  const runs::StoredRun run{arguments.operands().front()};
  const bool is_linked =
      request.solver.name ? !names_folder(*request.solver.name) : !request.solver.command && !run.job().external;
  if (is_linked && !trim(request.under).empty()) restart_under(request.under, arguments);
  // Ctrl-C is meant for the debugger, and the judge must outlive it.
  if (!trim(request.under).empty()) std::signal(SIGINT, SIG_IGN);

  ProgressBar progress{ProgressBar::Style::hidden};  // A bar would garble the debugger's prompt.
  ThreadPool threads{threads_of(arguments)};
  const runs::Rerun again = runs::rerun(run, request, {threads, device_of(arguments), progress, recount_of(arguments)});
  print_report(arguments, request.output, report_of(again));
  return again.result.rejected() ? ExitStatus::rejected : ExitStatus::done;
}

Command rerun_command() {
  const std::vector<Option> options{
      {"nonce", "N", "the nonce to solve again"},
      {"under", "COMMAND", "a debugger or profiler to put before the solver's command, such as 'gdb --args'"},
      output_option("where to write the answer, even a rejected one; - is standard output"),
      challenge_option(),
      recount_option()};
  return {.name = "rerun",
          .summary = "Solve one nonce of a run again, outside the sandbox and with the terminal attached",
          .usage = "DIR --nonce N [--solver NAME|./DIR | --exec COMMAND] [--under COMMAND] [OPTION]...",
          .options = joined(options, solver_options()),
          .run = rerun_nonce,
          .plain_examples = {"runs/mine --nonce 7 --solver ./mine --under 'gdb --args'",
                             "runs/best --nonce 7 --under 'perf record'"}};
}

const CommandRegistration rerun_registration{56, rerun_command};

}  // namespace
}  // namespace seedjudge::cli
