#include "arena/attempt.hpp"

namespace seedjudge {
namespace {

Attempt attempt_built_in(const SolverRequest& solver, const Problem& problem, const Seed& seed, const Context& context,
                         const JobCache& cache) {
  const SolverChoice choice = choose_solver(problem.challenge.name(), solver, context.device);
  const SolverInfo& info = choice.solver->info;
  const SolveRequest request{
      {context.threads, info.device, context.progress}, choice.settings, seed, solver.limits.time, cache};
  Attempt result{.run = {info.name, choice.settings, seed, solver.limits.time}, .device = info.device};
  const Stopwatch stopwatch;
  try {
    auto solved = choice.solver->solve(problem.instance, request);
    result.solution = std::move(solved.solution);
    result.resident = solved.resident;
    result.run.time_limited = solved.time_limited;
    result.run.notes = std::move(solved.notes);
  } catch (const SolverError& error) {
    result.run.outcome = Outcome::no_answer;
    result.run.failure = error.what();
  }
  result.seconds = stopwatch.elapsed();
  return result;
}

}  // namespace

Judgement Attempt::judged_by(const Judge& judge, Timings& timings) const {
  if (solution) return judge.judge(*solution, timings);
  return {.verdict = {.rejection = Rejection{.code = std::string{name_of(run.outcome)}, .message = run.failure}}};
}

void check_solver(std::string_view challenge, const SolverRequest& solver, std::optional<Device> demanded) {
  if (solver.command) throw InputError{"this build cannot run external solvers"};
  foresee_solver(challenge, solver, demanded);
}

Attempt attempt(const SolverRequest& solver, const Problem& problem, const Seed& solver_seed, const Context& context,
                const JobCache& cache) {
  context.progress.update("solving", 0);
  return attempt_built_in(solver, problem, solver_seed, context, cache);
}

}  // namespace seedjudge
