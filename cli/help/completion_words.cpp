#include "cli/help/completion_words.hpp"

#include <algorithm>

#include "challenges/registry.hpp"
#include "common/text/format.hpp"
#include "common/text/user_text.hpp"
#include "solvers/solver.hpp"

namespace seedjudge::cli {
namespace {

using Candidates = std::vector<std::string>;

/// In a usage line or an option's value name, a lower-case word is a literal and not a placeholder.
bool is_keyword(std::string_view word) { return word[0] >= 'a' && word[0] <= 'z'; }

Candidates values_for(const Option& option, const Candidates& operands) {
  Candidates values = pieces_of(option.value_name, "|");
  std::erase_if(values, [](const std::string& value) { return !is_keyword(value); });
  for (const AnyChallenge* challenge : all_challenges()) {
    if (std::ranges::count(operands, challenge->name()) == 0) continue;
    if (option.name == "track") return challenge->info().standard_tracks;
    for (const Solver* solver : solvers_of(challenge->name())) {
      if (option.name == "solver" || option.name == "baseline") values.push_back(solver->info.name);
      if (option.name != "set") continue;
      for (const SettingSpec& setting : solver->info.settings)
        for (const std::string& choice : setting.choices) values.push_back(formatted("{}={}", setting.key, choice));
    }
  }
  return values;
}

/// Offers the usage line's keywords for the first operand, and the challenges wherever the usage line has CHALLENGE.
Candidates operands_for(const Command& command, const Candidates& operands) {
  Candidates found;
  std::string keyword_before;
  for (const std::string& word : pieces_of(command.usage, " \n()[]|")) {
    if (is_keyword(word) && word != "seedjudge" && word != command.name) {
      keyword_before = word;
      if (operands.empty()) found.push_back(word);
    } else if (word == "CHALLENGE" && operands == pieces_of(keyword_before, " ")) {
      for (const AnyChallenge* challenge : all_challenges()) found.emplace_back(challenge->name());
    }
  }
  return found;
}

Candidates candidates_after(const Candidates& words, bool wants_option, std::span<const Command> commands) {
  Candidates found;
  const auto name = std::ranges::find_first_of(words, commands, {}, {}, &Command::name);
  if (name == words.end()) {
    if (wants_option) return {"--help", "--version"};
    for (const Command& command : commands) found.push_back(command.name);
    return found;
  }

  const Command& command = *std::ranges::find(commands, *name, &Command::name);
  const std::vector<Option> options = command.all_options();
  Candidates operands;
  for (auto word = name + 1; word != words.end(); ++word) {
    const auto option = std::ranges::find_if(
        options, [&](const Option& one) { return *word == "--" + one.name || *word == formatted("-{}", one.letter); });
    if (!word->starts_with('-'))
      operands.push_back(*word);
    else if (option != options.end() && !option->value_name.empty() && ++word == words.end())
      return values_for(*option, operands);
  }
  if (!wants_option) return operands_for(command, operands);
  for (const Option& option : options) found.push_back("--" + option.name);
  return found;
}

}  // namespace

std::vector<std::string> completions_of(std::string_view line, std::span<const Command> commands) {
  const std::string_view typed = line.substr(line.rfind(' ') + 1);
  const Candidates before = pieces_of(line.substr(0, line.size() - typed.size()), " ");
  Candidates found = candidates_after(before, typed.starts_with('-'), commands);
  std::erase_if(found, [&](const std::string& word) { return !word.starts_with(typed); });
  std::sort(found.begin(), found.end());
  found.erase(std::unique(found.begin(), found.end()), found.end());
  return found;
}

}  // namespace seedjudge::cli
