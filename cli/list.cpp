#include "arena/json.hpp"
#include "challenges/registry.hpp"
#include "cli/command.hpp"
#include "cli/output.hpp"
#include "cli/shared_options.hpp"
#include "cli/table.hpp"

namespace seedjudge::cli {
namespace {

void add_keys(Table& table, std::span<const SettingSpec> specs) {
  for (const SettingSpec& spec : specs) {
    std::string choices;
    for (const std::string& choice : spec.choices) choices += concat(choices.empty() ? ": " : "|", choice);
    table.add("  " + spec.key,
              concat(spec.help, choices, spec.fallback.empty() ? "" : concat(" (default ", spec.fallback, ')')));
  }
}

std::string catalogue_text(const AnyChallenge& challenge) {
  const ChallengeInfo& info = challenge.info();
  Table table;
  table.add_list("standard tracks", info.standard_tracks);
  table.add("track keys", "of a generated instance:");
  add_keys(table, info.seeded_keys);
  table.add("track keys", "with --input:");
  add_keys(table, info.input_keys);
  for (const Solver* solver : solvers_of(challenge.name())) {
    table.add("solver " + solver->info.name, concat(solver->info.summary, " (", name_of(solver->info.device), ')'));
    add_keys(table, solver->info.settings);
  }
  return concat(challenge.name(), ": ", info.summary, ", ranked by ", name_of(info.ranking), '\n', table.text());
}

ExitStatus list(const Arguments& arguments) {
  // A list needs neither, but a bad value is refused here as everywhere.
  device_of(arguments);
  threads_of(arguments);
  const auto challenges = arguments.operands().empty() ? all_challenges() : std::vector{&challenge_of(arguments)};
  std::string text;
  for (const AnyChallenge* challenge : challenges) text += concat(text.empty() ? "" : "\n", catalogue_text(*challenge));
  print(arguments.has("json") ? catalogue_json(challenges) : text);
  return ExitStatus::done;
}

Command list_command() {
  return {.name = "list",
          .summary = "Show the challenges, their tracks, their solvers and their settings",
          .usage = "[CHALLENGE]",
          .run = list};
}

const CommandRegistration list_registration{10, list_command};

}  // namespace
}  // namespace seedjudge::cli
