#include "arena/json.hpp"
#include "challenges/registry.hpp"
#include "cli/options/command.hpp"
#include "cli/options/shared_options.hpp"
#include "cli/reports/output.hpp"
#include "cli/reports/table.hpp"
#include "common/text/format.hpp"

namespace seedjudge::cli {
namespace {

void add_keys(Table& table, std::span<const SettingSpec> specs) {
  for (const SettingSpec& spec : specs) {
    std::string choices;
    for (const std::string& choice : spec.choices) choices += formatted("{}{}", choices.empty() ? ": " : "|", choice);
    table.add("  " + spec.key, formatted("{}{}{}", spec.help, choices,
                                         spec.fallback.empty() ? "" : formatted(" (default {})", spec.fallback)));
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
    table.add("solver " + solver->info.name, formatted("{} ({})", solver->info.summary, name_of(solver->info.device)));
    add_keys(table, solver->info.settings);
  }
  return formatted("{}: {}, ranked by {}\n{}", challenge.name(), info.summary, name_of(info.ranking), table.text());
}

ExitStatus list(const Arguments& arguments) {
  // A list needs neither, but a bad value is refused here as everywhere.
  device_of(arguments);
  threads_of(arguments);
  const auto challenges = arguments.operands().empty() ? all_challenges() : std::vector{&challenge_of(arguments)};
  std::string text;
  for (const AnyChallenge* challenge : challenges)
    text += formatted("{}{}", text.empty() ? "" : "\n", catalogue_text(*challenge));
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
