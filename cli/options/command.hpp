#pragma once

#include <algorithm>
#include <stdexcept>
#include <string>
#include <vector>

#include "cli/options/arguments.hpp"
#include "common/error.hpp"
#include "common/text.hpp"

namespace seedjudge::cli {

enum class ExitStatus { done = 0, rejected = 1, bad_input = 2, machine_fault = 3 };

inline constexpr std::string_view program_summary = "Generates, solves and verifies seeded computational challenges";
inline constexpr std::string_view exit_statuses =
    "0 done, 1 rejected or unsolved, 2 bad usage or input, 3 the machine's fault";

struct Command {
  std::string name;
  std::string summary;
  std::string usage;            ///< The usage line after the command's name.
  std::vector<Option> options;  ///< Besides those that every command takes.
  /// Option lists, which are appended to each challenge's first and second example instance.
  std::vector<std::string> examples;
  ExitStatus (*run)(const Arguments&);
  /// Examples that need no challenge's instance, each without the command's name.
  std::vector<std::string> plain_examples;

  [[nodiscard]] std::vector<Option> all_options() const;
  /// Whole command lines.
  [[nodiscard]] std::vector<std::string> example_lines() const;
  [[nodiscard]] std::string help() const;
};

/// Defining a constant of this type in a command's file adds the command to the program. The help lists commands in
/// order of `place`.
struct CommandRegistration {
  CommandRegistration(int place, Command (*describe)());
};

std::vector<Command> all_commands();

std::string program_help(std::span<const Command> commands);

/// For a command whose first operand says what to do. Throws InputError with a suggestion if none has that `name`.
template <class Action>
const Action& action_named(const std::string& name, const std::vector<Action>& actions) {
  if (const auto found = std::ranges::find(actions, name, &Action::name); found != actions.end()) return *found;
  std::vector<std::string> names(actions.size());
  std::ranges::transform(actions, names.begin(), &Action::name);
  throw InputError{ErrorCode::unknown_command, unknown_name("action", name, names)};
}

/// An error with its own exit status, for a command that imitates another program.
struct StatusError : Error {
  StatusError(ExitStatus exit_status, const Error& cause) : Error{cause}, status{exit_status} {}

  ExitStatus status;
};

}  // namespace seedjudge::cli
