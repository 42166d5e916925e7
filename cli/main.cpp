#include <algorithm>
#include <csignal>
#include <new>

#include "arena/json.hpp"
#include "cli/options/command.hpp"
#include "cli/options/guard.hpp"
#include "cli/reports/output.hpp"
#include "common/text/format.hpp"

namespace seedjudge::cli {
namespace {

using Words = std::vector<std::string>;

/// What follows "--" is never an option.
bool mentions(const Words& words, std::string_view option) {
  return std::ranges::find(words, option) < std::ranges::find(words, "--");
}

ExitStatus answer(const Words& words, const Fact& fact, const std::string& text) {
  print(mentions(words, "--json") ? facts_json({fact}) : text);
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
    if (typed != words.end()) throw InputError{unknown_name("command", *typed, names)};
    if (wants_help) return answer(words, {"help", program_help(commands)}, program_help(commands));
    if (!words.empty() && words.front() != "--json")
      throw InputError{unknown_name("option", words.front(), Words{"--help", "--version"})};
    throw InputError{"no command was given\n\n" + std::string{trim(program_help(commands))}};
  }
  const Command& command = *std::ranges::find(commands, *name, &Command::name);
  if (wants_help) return answer(words, {"help", command.help()}, command.help());
  words.erase(name);
  warn_of_unusable_gpu_through(print_warning);
  const Arguments arguments{words, command.all_options()};
  guard_outputs(command, arguments);
  return command.run(arguments);
}

ExitStatus fail(const Words& words, ExitStatus status, const std::string& message) {
  print_aside(formatted("seedjudge: {}\n", message));
  try {
    if (mentions(words, "--json")) print(facts_json({{"error", message}}));
  } catch (const std::exception&) {
    // Standard output may be what failed, and the message is out already.
  }
  return status;
}

ExitStatus run_program(const Words& words) {
  try {
    return dispatch(words);
  } catch (const StatusError& error) {
    return fail(words, error.status, error.what());
  } catch (const InputError& error) {
    return fail(words, ExitStatus::bad_input, error.what());
  } catch (const SolverError& error) {
    return fail(words, ExitStatus::rejected, error.what());
  } catch (const MachineError& error) {
    return fail(words, ExitStatus::machine_fault, error.what());
  } catch (const std::bad_alloc&) {
    return fail(words, ExitStatus::machine_fault, "out of memory");
  } catch (const std::exception& error) {
    return fail(words, ExitStatus::machine_fault, formatted("internal error: {}", error.what()));
  }
}

}  // namespace
}  // namespace seedjudge::cli

int main(int argc, char** argv) {
  // A closed pipe and a limit on file size then reach the writer as errors, and do not kill the program.
  std::signal(SIGPIPE, SIG_IGN);
  std::signal(SIGXFSZ, SIG_IGN);
  return static_cast<int>(seedjudge::cli::run_program({argv + 1, argv + argc}));
}
