#pragma once

#include <string>
#include <vector>

#include "cli/arguments.hpp"

namespace seedjudge::cli {

enum class ExitStatus { done = 0, rejected = 1, bad_input = 2, machine_fault = 3 };

inline constexpr std::string_view program_summary = "Generates, solves and verifies seeded computational challenges";
inline constexpr std::string_view exit_statuses =
    "0 done, 1 rejected or unsolved, 2 bad usage or input, 3 the machine's fault";

struct Command {
  std::string name;
  std::string summary;
  std::string usage;                  ///< What follows the name.
  std::vector<Option> options;        ///< Besides those that every command takes.
  std::vector<std::string> examples;  ///< Options to go with the first and second example of each challenge.
  ExitStatus (*run)(const Arguments&);
  std::vector<std::string> plain_examples;  ///< What follows the name, in place of `examples`.

  [[nodiscard]] std::vector<Option> all_options() const;
  /// Whole command lines.
  [[nodiscard]] std::vector<std::string> example_lines() const;
  [[nodiscard]] std::string help() const;
};

/// A constant of this type in a command's file adds it to the program. The help lists commands by rising `place`.
struct CommandRegistration {
  CommandRegistration(int place, Command (*describe)());
};

std::vector<Command> all_commands();

std::string program_help(std::span<const Command> commands);

}  // namespace seedjudge::cli
