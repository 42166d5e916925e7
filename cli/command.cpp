#include "cli/command.hpp"

#include "challenges/registry.hpp"
#include "cli/shared_options.hpp"
#include "cli/table.hpp"

namespace seedjudge::cli {
namespace {

/// The challenges supply the instances, so that the examples run as they stand and this file names none.
std::string examples_of(const Command& command) {
  std::string text;
  for (const std::string& example : command.plain_examples)
    text += concat("  seedjudge ", command.name, ' ', example, '\n');
  for (const AnyChallenge* challenge : all_challenges()) {
    const auto& instances = challenge->info().example_instances;
    for (std::size_t i = 0; i < std::min(instances.size(), command.examples.size()); ++i)
      text += concat("  seedjudge ", command.name, ' ', challenge->name(), ' ', instances[i], ' ', command.examples[i],
                     '\n');
  }
  return text.empty() ? concat("  seedjudge ", command.name, '\n') : text;
}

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

std::string Command::help() const {
  Table table;
  for (const Option& option : all_options()) {
    const std::string short_form = option.letter == 0 ? "" : concat('-', option.letter, ", ");
    table.add(concat(short_form, "--", option.name, ' ', option.value_name), option.help);
  }
  return concat(summary, ".\n\nUsage: seedjudge ", name, ' ', usage, "\n\nOptions:\n", table.text(), "\nExamples:\n",
                examples_of(*this));
}

std::string program_help(std::span<const Command> commands) {
  Table table;
  std::string examples;
  for (const Command& command : commands) {
    table.add(command.name, command.summary);
    const std::string all = examples_of(command);
    examples += all.substr(0, all.find('\n') + 1);
  }
  return concat("Generates, solves and verifies seeded computational challenges.\n\n",
                "Usage: seedjudge COMMAND [OPTION]...\n       seedjudge COMMAND --help\n       seedjudge --version\n\n",
                "Commands:\n", table.text(), "\nExamples:\n", examples,
                "\nExit status: 0 done, 1 rejected or unsolved, 2 bad usage or input, 3 the machine's fault.\n");
}

}  // namespace seedjudge::cli
