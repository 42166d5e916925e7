#include <algorithm>
#include <csignal>

#include "arena/device_choice.hpp"
#include "arena/resident/host.hpp"
#include "cli/options/command.hpp"
#include "cli/options/guard.hpp"
#include "cli/reports/output.hpp"
#include "common/report/render.hpp"
#include "common/text/format.hpp"
#include "runs/cluster/gpu_workers.hpp"

namespace seedjudge::cli {
namespace {

using Words = std::vector<std::string>;

/// What follows "--" is never an option.
bool mentions(const Words& words, std::string_view option) {
  return std::ranges::find(words, option) < std::ranges::find(words, "--");
}

ExitStatus answer(const Words& words, const report::Field& field, const std::string& text) {
  save(report::plain(text, {field}), mentions(words, "--json") ? report::as_json : report::as_text, "-");
  return ExitStatus::done;
}

ExitStatus dispatch(Words words) {
  if (mentions(words, "--version"))
    return answer(
        words, {"version", SEEDJUDGE_VERSION},
        formatted("{}{} GPU code\n", "seedjudge " SEEDJUDGE_VERSION, SEEDJUDGE_HAS_CUDA == 1 ? " with" : " without"));

  const std::vector<Command> commands = all_commands();
  Words names;
  for (const Command& command : commands) names.push_back(command.name);
  if (!words.empty() && words.front() == "help") words.front() = "--help";
  const bool wants_help = mentions(words, "--help") || mentions(words, "-h");

  // Options may come before the command.
  const auto name = std::ranges::find_first_of(words, names);
  if (name == words.end()) {
    const auto typed = std::ranges::find_if(words, [](const std::string& word) { return !word.starts_with('-'); });
    if (typed != words.end()) throw InputError{ErrorCode::unknown_command, unknown_name("command", *typed, names)};
    if (wants_help) return answer(words, {"help", program_help(commands)}, program_help(commands));
    std::erase(words, "--json");
    if (!words.empty())
      throw InputError{ErrorCode::unknown_option, unknown_name("option", words.front(), Words{"--help", "--version"})};
    throw InputError{ErrorCode::unknown_command,
                     "no command was given\n\n" + std::string{trim(program_help(commands))}};
  }
  const Command& command = *std::ranges::find(commands, *name, &Command::name);
  if (wants_help) return answer(words, {"help", command.help()}, command.help());
  words.erase(name);
  warn_of_unusable_gpu_through(print_warning);
  const Arguments arguments{words, command.all_options()};
  if (runs::is_gpu_worker()) runs::serve_as_gpu_worker([&] { command.run(arguments); });
  guard_outputs(command, arguments);
  return command.run(arguments);
}

ExitStatus report_error(const Words& words, ExitStatus status, const Error& error) {
  print_aside(formatted("seedjudge: {}\n", error.what()));
  const report::Fields fields{{"error", error.what()},
                              {"code", code_name(error.code)},
                              {"file", report::unless_empty(error.file)},
                              {"line", report::when(error.line > 0, error.line)}};
  try {
    if (mentions(words, "--json")) save(report::plain("", fields), report::as_json, "-");
  } catch (const std::exception&) {
    // Standard output may be what failed, and the message has already gone to standard error.
  }
  return status;
}

ExitStatus run_program(const Words& words) try {
  try {
    return dispatch(words);
  } catch (const std::exception&) {
    rethrow_as_error();
  }
} catch (const StatusError& error) {
  return report_error(words, error.status, error);
} catch (const InputError& error) {
  return report_error(words, ExitStatus::bad_input, error);
} catch (const SolverError& error) {
  return report_error(words, ExitStatus::rejected, error);
} catch (const Error& error) {
  return report_error(words, ExitStatus::machine_fault, error);
}

}  // namespace
}  // namespace seedjudge::cli

int main(int argc, char** argv) {
  seedjudge::resident::serve_if_asked(argc, argv);
  // A closed pipe and a limit on file size then reach the writer as errors, and do not kill the program.
  std::signal(SIGPIPE, SIG_IGN);
  std::signal(SIGXFSZ, SIG_IGN);
  return static_cast<int>(seedjudge::cli::run_program({argv + 1, argv + argc}));
}
