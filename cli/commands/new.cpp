#include "challenges/registry.hpp"
#include "cli/options/command.hpp"
#include "cli/options/shared_options.hpp"
#include "cli/reports/output.hpp"
#include "cli/scaffold/scaffold.hpp"
#include "common/text/format.hpp"

namespace seedjudge::cli {
namespace {

std::optional<std::string> choice_of(const Arguments& arguments, const std::string& option,
                                     const std::vector<std::string>& choices) {
  if (!arguments.has(option)) return std::nullopt;
  std::string name = lower_case(*arguments.value(option));
  if (name == "c++") name = "cpp";
  if (std::ranges::count(choices, name) == 0)
    throw InputError{ErrorCode::unknown_choice, unknown_name(option, name, choices)};
  return name;
}

Scaffold scaffold_for(const Arguments& arguments) {
  const std::vector<std::string>& words = arguments.operands();
  const std::vector<std::string> kinds{"solver", "challenge"};
  if (!words.empty() && std::ranges::count(kinds, words[0]) == 0)
    throw InputError{ErrorCode::unknown_command, unknown_name("kind of project", words[0], kinds)};
  const auto kind = choice_of(arguments, "kind", scaffold_kinds);
  const auto language = choice_of(arguments, "language", scaffold_languages);
  if (words.size() == 3 && words[0] == "solver")
    return scaffold_solver(challenge_named(words[1], arguments), kind, language, words[2]);
  if (words.size() != 2 || words[0] != "challenge")
    throw InputError{ErrorCode::missing_argument, "say 'new solver CHALLENGE DIR' or 'new challenge DIR'"};
  if (kind) throw InputError{ErrorCode::conflicting_options, "--kind is for solvers"};
  return scaffold_challenge(language.value_or("cpp"), words[1]);
}

ExitStatus start_project(const Arguments& arguments) {
  const Scaffold scaffold = scaffold_for(arguments);
  const std::string& folder = arguments.operands().back();
  report::Document document;
  document.show(report::Role::heading, formatted("Wrote to {}:", quote(folder)));
  document.add({{"folder", folder}, {"files", scaffold.files, ""}, {"commands", scaffold.commands}});
  std::string advice = "In that folder, try:\n";
  for (const std::string& command : scaffold.commands) advice += formatted("    {}\n", command);
  document.show(report::Role::verbatim, advice);
  print_report(arguments, std::nullopt, document);
  return ExitStatus::done;
}

Command new_command() {
  const std::string_view challenge = example_challenges().front()->name();
  return {.name = "new",
          .summary = "Write a small working solver or challenge of your own into a new folder",
          .usage = "(solver CHALLENGE DIR [--kind KIND] [--language LANGUAGE] | challenge DIR [--language LANGUAGE])",
          .options = {{"kind", "program|library|function|linked",
                       "how the judge runs it; all but linked are solver folders"},
                      {"language", "c|cpp|cuda|rust|python",
                       "by default C++ or Python; a challenge in python or c is a folder"},
                      no_sandbox_option()},
          .run = start_project,
          .plain_examples = {formatted("solver {} my-solver", challenge),
                             formatted("solver {} my-solver --kind library --language c", challenge),
                             formatted("solver {} my-solver --kind function", challenge),
                             "challenge my-challenge --language python"}};
}

const CommandRegistration new_registration{100, new_command};

}  // namespace
}  // namespace seedjudge::cli
