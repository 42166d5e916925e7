#include "arena/challenge/self_test.hpp"

#include "cli/options/shared_options.hpp"
#include "cli/reports/output.hpp"

namespace seedjudge::cli {
namespace {

ExitStatus test_challenge(const Arguments& arguments) {
  Request request{instance_of(arguments), solver_of(arguments)};
  InstanceRequest& instance = request.instance;
  if (!instance.seed) instance.seed = Seed::from_text("self-test");
  if (const auto& tracks = instance.challenge.info().standard_tracks;
      !arguments.has("track") && instance.inputs.empty() && !tracks.empty())
    instance.track = Settings::parse(tracks.front());
  SelfTest test;
  with_resources(arguments, std::nullopt, [&](const Resources& resources) { test = self_test(request, resources); });
  print_report(arguments, std::nullopt, report_of(test));
  return test.passed() ? ExitStatus::done : ExitStatus::rejected;
}

Command self_test_command() {
  return {.name = "self-test",
          .summary = "Check that a challenge's seeds repeat, and that it rejects empty and damaged answers",
          .usage = "CHALLENGE [--track TRACK] [--solver NAME|./DIR | --exec COMMAND] [OPTION]...",
          .options = joined(instance_options(), solver_options()),
          .run = test_challenge,
          .plain_examples = {"./my-challenge", "./my-challenge --solver ./mine --seed other"}};
}

const CommandRegistration self_test_registration{105, self_test_command};

}  // namespace
}  // namespace seedjudge::cli
