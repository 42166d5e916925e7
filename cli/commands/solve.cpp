#include "cli/options/run_support.hpp"
#include "cli/options/shared_options.hpp"
#include "cli/reports/output.hpp"
#include "common/text/format.hpp"
#include "runs/long_job.hpp"

namespace seedjudge::cli {
namespace {

ExitStatus solve_in_shards(const Arguments& arguments, const Request& request) {
  runs::LongJob job;
  with_slice(arguments, request, [&](runs::RunPlan& plan, const runs::RunOptions& options, const Resources& resources) {
    job = runs::run_long_job(plan, options, resources);
    return job.summary.effort->ran;
  });
  return job.result ? print_report(arguments, request.output, *job.result) : print_summary(arguments, job.summary);
}

ExitStatus run_solve(const Arguments& arguments) {
  const Request request{.instance = instance_of(arguments),
                        .solver = solver_of(arguments),
                        .solver_seed = seed_of(arguments, "solver-seed"),
                        .verifier_seed = seed_of(arguments, "verifier-seed"),
                        .output = output_of(arguments)};
  if (arguments.has("out")) return solve_in_shards(arguments, request);
  for (const Option& option : folder_options())
    if (arguments.has(option.name))
      throw InputError{ErrorCode::conflicting_options, formatted("--{} goes only with --out DIR", option.name)};
  return run_and_report(arguments, request.output,
                        [&](const Resources& resources) { return solve(request, resources); });
}

Command solve_command() {
  const std::vector<Option> options{
      {"solver-seed", "S", "the solver's own seed; by default it follows from --seed"},
      verifier_seed_option(),
      recount_option(),
      output_option("where to write a valid solution, compressed for .gz, .bz2, .xz or .zst; - is standard output"),
      {"out", "DIR", "make it a long job: each finished shard is saved here, and the same command resumes"}};
  return {.name = "solve",
          .summary = "Solve an instance, then verify the solution",
          .usage = "CHALLENGE (--track TRACK --seed S | --input FILE --track TRACK) [OPTION]...",
          .options = joined(joined(instance_options(), solver_options()), joined(options, folder_options())),
          .examples = {"-o solution.txt", "--time-limit 10 --json"},
          .run = run_solve};
}

const CommandRegistration solve_registration{30, solve_command};

}  // namespace
}  // namespace seedjudge::cli
