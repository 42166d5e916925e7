#include "cli/options/command.hpp"

#include "challenges/registry.hpp"
#include "cli/options/shared_options.hpp"
#include "common/report/render.hpp"
#include "common/text/format.hpp"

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

// The challenges supply the example instances, so that the examples run as written and this file names no challenge.
std::vector<std::string> Command::example_lines() const {
  std::vector<std::string> lines = plain_examples;
  for (const AnyChallenge* challenge : example_challenges()) {
    const auto& instances = challenge->info().example_instances;
    for (std::size_t i = 0; i < std::min(instances.size(), examples.size()); ++i)
      lines.push_back(formatted("{} {} {}", challenge->name(), instances[i], examples[i]));
  }
  if (lines.empty()) lines.emplace_back();
  for (std::string& line : lines) line = trim(formatted("seedjudge {} {}", name, line));
  return lines;
}

std::string Command::help() const {
  report::Document table;
  for (const Option& option : all_options()) table.show(option.synopsis(), option.help);
  std::string lines;
  for (const std::string& line : example_lines()) lines += formatted("  {}\n", line);
  return formatted("{}.\n\nUsage: seedjudge {}\n\nOptions:\n{}\nExamples:\n{}", summary,
                   trim(formatted("{} {}", name, usage)), rendered(table, report::as_text), lines);
}

std::string program_help(std::span<const Command> commands) {
  report::Document table;
  std::string examples;
  for (const Command& command : commands) {
    table.show(command.name, command.summary);
    examples += formatted("  {}\n", command.example_lines().front());
  }
  return formatted(
      "{}.\n\nUsage: seedjudge COMMAND [OPTION]...\n       seedjudge COMMAND --help\n       seedjudge "
      "--version\n\nCommands:\n{}\nExamples:\n{}\nExit status: {}.\n",
      program_summary, rendered(table, report::as_text), examples, exit_statuses);
}

}  // namespace seedjudge::cli
