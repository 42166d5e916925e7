#include "cli/command.hpp"
#include "cli/output.hpp"
#include "cli/shared_options.hpp"

namespace seedjudge::cli {
namespace {

ExitStatus solve(const Arguments& arguments) {
  SolveJob job{.instance = instance_of(arguments),
               .solver = solver_of(arguments),
               .solver_seed = seed_of(arguments, "solver-seed"),
               .verifier_seed = seed_of(arguments, "verifier-seed"),
               .output = output_of(arguments)};
  return run_and_report(arguments, job.output, [&](const Resources& resources) { return run_job(job, resources); });
}

Command solve_command() {
  const std::vector<Option> options{
      {"solver-seed", "S", "the solver's own seed; by default it follows from --seed"},
      verifier_seed_option(),
      recount_option(),
      output_option("where to write a valid solution, packed if it ends in .gz; - is standard output")};
  return {.name = "solve",
          .summary = "Solve an instance, then verify the solution",
          .usage = "CHALLENGE (--track TRACK --seed S | --input FILE --track TRACK) [OPTION]...",
          .options = joined(joined(instance_options(), solver_options()), options),
          .examples = {"-o solution.txt", "--time-limit 10 --json"},
          .run = solve};
}

const CommandRegistration solve_registration{30, solve_command};

}  // namespace
}  // namespace seedjudge::cli
