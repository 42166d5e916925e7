#include "cli/options/command.hpp"
#include "cli/options/shared_options.hpp"
#include "cli/reports/output.hpp"

namespace seedjudge::cli {
namespace {

ExitStatus verify(const Arguments& arguments) {
  const VerifyJob job{.instance = instance_of(arguments),
                      .solution = arguments.value("solution").value_or(""),
                      .verifier_seed = seed_of(arguments, "verifier-seed")};
  if (job.solution.empty())
    throw InputError{ErrorCode::missing_argument, "name the file to verify with --solution FILE"};
  return run_and_report(arguments, std::nullopt, [&](const Resources& resources) { return run_job(job, resources); });
}

Command verify_command() {
  return {.name = "verify",
          .summary = "Judge a solution, with no need of a GPU",
          .usage = "CHALLENGE (--track TRACK --seed S | --input FILE --track TRACK) --solution FILE",
          .options = joined(
              instance_options(),
              {{"solution", "FILE", "plain or packed; - is standard input"}, verifier_seed_option(), recount_option()}),
          .examples = {"--solution solution.txt", "--solution solution.txt --json"},
          .run = verify};
}

const CommandRegistration verify_registration{40, verify_command};

}  // namespace
}  // namespace seedjudge::cli
