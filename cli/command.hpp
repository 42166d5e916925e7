#pragma once

#include <string>
#include <vector>

#include "cli/arguments.hpp"

namespace seedjudge::cli {

enum class ExitStatus { done = 0, rejected = 1, bad_input = 2, machine_fault = 3 };

struct Command {
  std::string name;
  std::string summary;
  std::string usage;                  ///< What follows the name.
  std::vector<Option> options;        ///< Besides those that every command takes.
  std::vector<std::string> examples;  ///< Options to go with the first and second example of each challenge.
  ExitStatus (*run)(const Arguments&);
  std::vector<std::string> plain_examples;  ///< What follows the name, in place of `examples`.

  [[nodiscard]] std::vector<Option> all_options() const;
  [[nodiscard]] std::string help() const;
};

/// A constant of this type in a command's file adds it to the program. The help lists commands by rising `place`.
struct CommandRegistration {
  CommandRegistration(int place, Command (*describe)());
};

std::vector<Command> all_commands();

std::string program_help(std::span<const Command> commands);

}  // namespace seedjudge::cli
