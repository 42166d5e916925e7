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

  [[nodiscard]] std::vector<Option> all_options() const;
  [[nodiscard]] std::string help() const;
};

// Each is in a file of its own.
Command list_command();
Command generate_command();
Command solve_command();
Command verify_command();
Command bench_command();

std::string program_help(std::span<const Command> commands);

}  // namespace seedjudge::cli
