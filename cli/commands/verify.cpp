#include "cli/options/command.hpp"
#include "cli/options/shared_options.hpp"
#include "cli/reports/output.hpp"

namespace seedjudge::cli {
namespace {

ExitStatus run_verify(const Arguments& arguments) {
  const InstanceRequest instance = instance_of(arguments);
  const std::filesystem::path solution = arguments.value("solution").value_or("");
  const std::optional<Seed> verifier_seed = seed_of(arguments, "verifier-seed");
  if (solution.empty()) throw InputError{ErrorCode::missing_argument, "name the file to verify with --solution FILE"};
  return run_and_report(arguments, std::nullopt, [&](const Resources& resources) {
    return verify(instance, solution, resources, verifier_seed);
  });
}

Command verify_command() {
  return {.name = "verify",
          .summary = "Judge a solution, with no need of a GPU",
          .usage = "CHALLENGE (--track TRACK --seed S | --input FILE --track TRACK) --solution FILE",
          .options = joined(instance_options(), {{"solution", "FILE", "plain or compressed; - is standard input"},
                                                 verifier_seed_option(),
                                                 recount_option(),
                                                 no_sandbox_option()}),
          .examples = {"--solution solution.txt", "--solution solution.txt --json"},
          .run = run_verify};
}

const CommandRegistration verify_registration{40, verify_command};

}  // namespace
}  // namespace seedjudge::cli
