#include "cli/options/run_support.hpp"
#include "cli/options/shared_options.hpp"
#include "cli/reports/output.hpp"
#include "common/text/format.hpp"
#include "runs/long_job.hpp"

namespace seedjudge::cli {
namespace {

ExitStatus solve_in_shards(const Arguments& arguments, const SolveJob& job) {
  runs::LongResult result;
  with_share(arguments, job, [&](const runs::RunOptions& options, const Resources& resources) {
    result = runs::run_long_job(job, options, resources);
    return result.summary.effort->ran;
  });
  return result.report ? print_report(arguments, job.output, *result.report) : print_summary(arguments, result.summary);
}

ExitStatus solve(const Arguments& arguments) {
  SolveJob job{.instance = instance_of(arguments),
               .solver = solver_of(arguments),
               .solver_seed = seed_of(arguments, "solver-seed"),
               .verifier_seed = seed_of(arguments, "verifier-seed"),
               .output = output_of(arguments)};
  if (arguments.has("out")) return solve_in_shards(arguments, job);
  for (const Option& option : folder_options())
    if (arguments.has(option.name))
      throw InputError{ErrorCode::conflicting_options, formatted("--{} goes only with --out DIR", option.name)};
  return run_and_report(arguments, job.output, [&](const Resources& resources) { return run_job(job, resources); });
}

Command solve_command() {
  const std::vector<Option> options{
      {"solver-seed", "S", "the solver's own seed; by default it follows from --seed"},
      verifier_seed_option(),
      recount_option(),
      output_option("where to write a valid solution, packed for .gz, .bz2, .xz or .zst; - is standard output"),
      {"out", "DIR", "make it a long job: each finished shard is saved here, and the same command resumes"}};
  return {.name = "solve",
          .summary = "Solve an instance, then verify the solution",
          .usage = "CHALLENGE (--track TRACK --seed S | --input FILE --track TRACK) [OPTION]...",
          .options = joined(joined(instance_options(), solver_options()), joined(options, folder_options())),
          .examples = {"-o solution.txt", "--time-limit 10 --json"},
          .run = solve};
}

const CommandRegistration solve_registration{30, solve_command};

}  // namespace
}  // namespace seedjudge::cli
