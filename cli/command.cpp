#include "cli/command.hpp"

#include "challenges/example_order.hpp"
#include "cli/shared_options.hpp"
#include "cli/table.hpp"

namespace seedjudge::cli {
namespace {

std::map<int, Command (*)()>& registered_commands() {
  static std::map<int, Command (*)()> by_place;
  return by_place;
}

}  // namespace

CommandRegistration::CommandRegistration(int place, Command (*describe)()) { registered_commands()[place] = describe; }

std::vector<Command> all_commands() {
  std::vector<Command> commands;
  commands.reserve(registered_commands().size());
  for (const auto& [place, describe] : registered_commands()) commands.push_back(describe());
  return commands;
}

std::vector<Option> Command::all_options() const { return joined(options, universal_options()); }

// The challenges supply the instances, so that the examples run as they stand and this file names none.
std::vector<std::string> Command::example_lines() const {
  std::vector<std::string> lines = plain_examples;
  for (const AnyChallenge* challenge : example_challenges()) {
    const auto& instances = challenge->info().example_instances;
    for (std::size_t i = 0; i < std::min(instances.size(), examples.size()); ++i)
      lines.push_back(concat(challenge->name(), ' ', instances[i], ' ', examples[i]));
  }
  if (lines.empty()) lines.emplace_back();
  for (std::string& line : lines) line = trim(concat("seedjudge ", name, ' ', line));
  return lines;
}

std::string Command::help() const {
  Table table;
  for (const Option& option : all_options()) table.add(option.synopsis(), option.help);
  std::string lines;
  for (const std::string& line : example_lines()) lines += concat("  ", line, '\n');
  return concat(summary, ".\n\nUsage: seedjudge ", trim(concat(name, ' ', usage)), "\n\nOptions:\n", table.text(),
                "\nExamples:\n", lines);
}

std::string program_help(std::span<const Command> commands) {
  Table table;
  std::string examples;
  for (const Command& command : commands) {
    table.add(command.name, command.summary);
    examples += concat("  ", command.example_lines().front(), '\n');
  }
  return concat(program_summary, ".\n\n",
                "Usage: seedjudge COMMAND [OPTION]...\n       seedjudge COMMAND --help\n       seedjudge --version\n\n",
                "Commands:\n", table.text(), "\nExamples:\n", examples, "\nExit status: ", exit_statuses, ".\n");
}

}  // namespace seedjudge::cli
