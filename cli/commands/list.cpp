#include "arena/reports.hpp"
#include "challenges/registry.hpp"
#include "cli/options/command.hpp"
#include "cli/options/shared_options.hpp"
#include "cli/reports/output.hpp"

namespace seedjudge::cli {
namespace {

ExitStatus list(const Arguments& arguments) {
  // Listing uses neither option, but a bad value is refused here as in every command.
  device_of(arguments);
  threads_of(arguments);
  const auto challenges = arguments.operands().empty() ? all_challenges() : std::vector{&challenge_of(arguments)};
  print_report(arguments, std::nullopt, catalogue_of(challenges));
  return ExitStatus::done;
}

Command list_command() {
  return {.name = "list",
          .summary = "Show the challenges, their tracks, their solvers and their settings",
          .usage = "[CHALLENGE]",
          .options = {no_sandbox_option()},
          .run = list};
}

const CommandRegistration list_registration{10, list_command};

}  // namespace
}  // namespace seedjudge::cli
