#include "arena/attempt.hpp"

#include <algorithm>

#include "arena/external/external.hpp"
#include "arena/memory_cap.hpp"
#include "common/text/format.hpp"
#include "verifier/recount_cost.hpp"

namespace seedjudge {
namespace {

/// A GPU solver notes this of an instance that it hands to the CPU.
bool says_ran_on_cpu(const Fact& note) {
  const auto* device = std::get_if<std::string>(&note.value);
  return note.name == "ran_on" && device != nullptr && *device == name_of(Device::cpu);
}

Attempt attempt_built_in(const SolverRequest& solver, const Problem& problem, const Seed& seed, const Context& context,
                         const JobCache& cache) {
  const SolverChoice choice = choose_solver(problem.challenge.name(), solver, context.device);
  const SolverInfo& info = choice.solver->info;
  const SolveRequest request{
      {context.threads, info.device, context.progress}, choice.settings, seed, solver.limits.time, cache};
  Attempt result{.run = {info.name, choice.settings, seed, solver.limits.time}, .device = info.device};
  const Stopwatch stopwatch;
  try {
    std::optional<MemoryCap> cap;
    if (solver.limits.memory) cap.emplace(*solver.limits.memory);
    auto solved = choice.solver->solve(problem.instance, request);
    result.solution = std::move(solved.solution);
    result.resident = solved.resident;
    result.run.time_limited = solved.time_limited;
    if (std::ranges::any_of(solved.notes, says_ran_on_cpu)) result.device = Device::cpu;
    result.run.notes = std::move(solved.notes);
  } catch (const SolverError& error) {
    result.run.outcome = Outcome::no_answer;
    result.run.failure = error.what();
  } catch (const std::bad_alloc&) {
    if (!solver.limits.memory) throw;
    result.run.outcome = Outcome::out_of_memory;
    result.run.failure = formatted("the solver passed the memory limit of {} bytes", *solver.limits.memory);
  }
  result.seconds = stopwatch.elapsed();
  return result;
}

}  // namespace

Judgement Attempt::judged_by(const Judge& judge, Timings& timings) const {
  if (solution) return judge.judge(*solution, timings);
  return {.verdict = {.rejection = Rejection{.code = std::string{name_of(run.outcome)}, .message = run.failure}}};
}

Recount recount_for(const SolverRequest& solver, const Problem& problem, Recount chosen, std::uint64_t answers) {
  return solver.command ? settled(chosen, problem.challenge, problem.instance, answers) : chosen.or_self_check();
}

void check_solver(std::string_view challenge, const SolverRequest& solver, std::optional<Device> demanded) {
  if (solver.command) return check_external(solver);
  foresee_solver(challenge, solver, demanded);
}

Attempt attempt(const SolverRequest& solver, const Problem& problem, const Seed& solver_seed, const Context& context,
                const JobCache& cache) {
  context.progress.update("solving", 0);
  if (solver.command) return attempt_external(solver, problem, solver_seed, context);
  return attempt_built_in(solver, problem, solver_seed, context, cache);
}

}  // namespace seedjudge
