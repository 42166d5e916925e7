#include "arena/runner.hpp"

#include <algorithm>
#include <mutex>

#include "arena/external/external.hpp"
#include "arena/resident/linked_solver.hpp"
#include "arena/resident/resident_runner.hpp"
#include "arena/save_history.hpp"
#include "challenges/arrays.hpp"
#include "common/text/format.hpp"

namespace seedjudge {
namespace {

/// It is 0 for a challenge without array views, whose saves are then limited only in number.
std::size_t bytes_of_answer(const SolverInput& problem, const AnySolution& solution) {
  std::size_t bytes = 0;
  if (const ArrayViews* views = problem.challenge.array_views())
    for (const NamedArray& array : views->to_answer(problem.instance, solution).arrays) bytes += array.bytes.size();
  return bytes;
}

/// A solver that is linked into this program, and runs in the calling thread.
class LinkedRunner final : public Runner {
 public:
  LinkedRunner(const Solver& solver, const SolverRequest& request)
      : Runner{solver.info, request.settings.completed(solver.info.settings, solver.info.name + " setting")},
        solver_{solver},
        limits_{request.limits} {}

  [[nodiscard]] bool is_external() const override { return false; }

  SolverRun run(const SolverInput& problem, const Seed& seed, const Context& context, const JobCache& cache) override {
    SolveRequest request{{context.threads, info().device, context.progress}, settings(), seed, limits_.time, cache};
    SolverRun run{
        .name = info().name, .settings = settings(), .seed = seed, .time_limit = limits_.time, .device = info().device};
    SaveHistory<AnySolution> history;
    std::mutex saving;
    const Stopwatch stopwatch;
    if (problem.keeps_saves)
      request.on_save = [&](const AnySolution& best) {
        const std::lock_guard lock{saving};
        history.add(stopwatch.elapsed(), best, bytes_of_answer(problem, best));
      };
    try {
      auto solved = solver_.solve(problem.instance, request);
      run.solution = std::move(solved.solution);
      run.device_cost = solved.resident;
      run.time_limited = solved.time_limited;
      run.notes = std::move(solved.notes);
      // A GPU solver notes this of an instance that it hands to the CPU.
      if (find_fact<std::string>(run.notes, "ran_on") == name_of(Device::cpu)) run.device = Device::cpu;
    } catch (const SolverError& error) {
      run.outcome = Outcome::no_answer;
      run.failure = error.what();
      run.failure_code = error.code;
    }
    run.seconds = stopwatch.elapsed();
    for (auto& save : history.saves) run.saves.push_back({save.time, std::move(save.answer)});
    return run;
  }

 private:
  const Solver& solver_;
  Limits limits_;
};

const Solver& solver_named(std::string_view challenge, const std::string& name) try {
  return find_solver(challenge, name);
} catch (const InputError& error) {
  if (std::error_code ignored; !std::filesystem::is_directory(name, ignored)) throw;
  throw InputError{error, formatted("{}; for the folder of that name, write {}/", error.what(), name)};
}

}  // namespace

std::string default_solver_of(const AnyChallenge& challenge, Device offered) {
  const auto& folder = challenge.info().folder;
  if (!folder) return best_solver(challenge.name(), offered).info.name;
  if (folder->solver) return *folder->solver;
  throw InputError{
      ErrorCode::unknown_solver,
      formatted("{} comes with no solver; give one with --solver ./DIR or --exec COMMAND", challenge.name())};
}

std::unique_ptr<Runner> make_runner(const AnyChallenge& challenge, const SolverRequest& request, Device offered) {
  if (request.make_own) return request.make_own(request);
  if (request.folder && !std::holds_alternative<SolverManifest::Run>(request.folder->manifest.entry))
    return make_resident_runner(challenge, request);
  if (request.command || request.folder) return make_command_runner(request, offered);
  const Solver& solver =
      request.name ? solver_named(challenge.name(), *request.name) : best_solver(challenge.name(), offered);
  if (solver.info.device == Device::gpu && offered == Device::cpu)
    throw InputError{ErrorCode::conflicting_options,
                     formatted("the solver {} runs on the GPU, so it does not go with --device cpu", solver.info.name)};
  auto in_judge = std::make_unique<LinkedRunner>(solver, request);
  if (request.placement == Placement::judge && !request.limits.memory) return in_judge;
  return resident::make_hosted_runner(challenge, solver, request, std::move(in_judge));
}

}  // namespace seedjudge
