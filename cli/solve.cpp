#include "cli/command.hpp"
#include "cli/output.hpp"
#include "cli/shared_options.hpp"

namespace seedjudge::cli {
namespace {

ExitStatus solve(const Arguments& arguments) {
  SolveJob job{.instance = instance_of(arguments),
               .solver = {.name = arguments.value("solver")},
               .solver_seed = seed_of(arguments, "solver-seed"),
               .time_limit = seconds_of(arguments, "time-limit"),
               .verifier_seed = seed_of(arguments, "verifier-seed"),
               .output = output_of(arguments)};
  for (const std::string& assignment : arguments.values("set")) job.solver.settings.add(assignment);
  return run_and_report(arguments, job.output, [&](const Resources& resources) { return run_job(job, resources); });
}

Command solve_command() {
  const std::vector<Option> options{
      {"solver", "NAME", "by default the best one for the device"},
      {.name = "set",
       .value_name = "KEY=VALUE",
       .help = "a setting of the solver; may be repeated",
       .repeatable = true},
      {"time-limit", "SECONDS", "ask the solver for the best it can find in this time"},
      {"solver-seed", "S", "the solver's own seed; by default it follows from --seed"},
      verifier_seed_option(),
      recount_option(),
      output_option("where to write a valid solution, packed if it ends in .gz; - is standard output")};
  return {.name = "solve",
          .summary = "Solve an instance, then verify the solution",
          .usage = "CHALLENGE (--track TRACK --seed S | --input FILE --track TRACK) [OPTION]...",
          .options = joined(instance_options(), options),
          .examples = {"-o solution.txt", "--time-limit 10 --json"},
          .run = solve};
}

const CommandRegistration solve_registration{30, solve_command};

}  // namespace
}  // namespace seedjudge::cli
