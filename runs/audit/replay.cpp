#include "runs/audit/replay.hpp"

#include "arena/pipeline.hpp"
#include "common/text/format.hpp"
#include "common/text/user_text.hpp"

namespace seedjudge::runs {
namespace {

Request request_to_replay(const StoredRun& run, const Instances& instances, SolverRequest solver) {
  const Job& job = run.job();
  if (!job.external && solver.name && lower_case(*solver.name) == job.solver && solver.settings.values().empty())
    solver.settings = instances.located(job.settings, find_solver(job.challenge, job.solver).info.settings);
  if (solver.name && names_folder(*solver.name))
    for (const SettingSpec& declared : manifest_in(*solver.name, instances.challenge().name()).settings)
      if (job.settings.has(declared.key) && !solver.settings.has(declared.key))
        solver.settings.add(declared.key, job.settings.text(declared.key));
  return {.instance = instances.source().request(),
          .solver = std::move(solver),
          .solver_seed = job.solver_seed,
          .private_paths = {run.path()}};
}

}  // namespace

ReplayRequest replay_request(const StoredRun& run, SolverRequest chosen, std::optional<Device> demanded) {
  const Job& job = run.job();
  const bool as_recorded = !chosen.name && !chosen.command;
  if (as_recorded && (job.external ? job.solver.starts_with(SolverFolder::identity_prefix) : names_folder(job.solver)))
    throw InputError{
        ErrorCode::missing_argument,
        formatted("this run's solver was {}; if you have that folder and trust it, give it with --solver PATH",
                  printable(job.solver))};
  if (as_recorded && job.solver.starts_with("function:"))
    throw InputError{
        ErrorCode::missing_argument,
        formatted("this run's solver was {}; give that function to Python's audit, as solver=", printable(job.solver))};
  if (as_recorded && job.external)
    throw InputError{ErrorCode::missing_argument,
                     formatted("this run's solver was the command '{}'; if you trust it, give it with --exec",
                               printable(job.solver))};
  if (as_recorded) chosen.name = job.solver;
  if (!chosen.limits.time) chosen.limits.time = job.time_limit;
  if (!chosen.limits.memory) chosen.limits.memory = job.memory_limit;
  chosen.binary_files |=
      job.external && job.settings.has(job.solver.starts_with(SolverFolder::identity_prefix) ? "--binary" : "binary");
  return {std::move(chosen), demanded};
}

Replay::Replay(const StoredRun& run, const Instances& instances, const ReplayRequest& request)
    : job_{run.job()}, plan_{request_to_replay(run, instances, request.solver), request.device} {
  plan_.settle_device();
}

std::optional<std::string> Replay::other_solver() const {
  const auto& folder = plan_.request().solver.folder;
  if (!folder || folder->identity() == job_.solver) return std::nullopt;
  return formatted("the solver that ran again is {}, and the run's was {}", folder->identity(), printable(job_.solver));
}

std::optional<AnySolution> Replay::solve(std::uint64_t unit, const AnyInstance& instance, const Description& whole,
                                         const Context& context) const {
  const bool is_batch = job_.kind == JobKind::batch;
  const WorkItem item{.nonce = is_batch ? std::optional{unit} : std::nullopt,
                      .instance = instance,
                      .description = is_batch ? std::optional{whole} : std::nullopt,
                      .is_judged = false,
                      .cache = is_batch ? JobCache{} : shards_cache_};
  const SolverRun run = *execute(plan_, item, {.threads = context.threads, .progress = context.progress}).solver;
  if (run.time_limited)
    throw MachineError{
        ErrorCode::time_limit,
        formatted("the replay of {} {} met the time limit, which the run did not; give a longer --time-limit",
                  job_.unit_noun(), unit)};
  return run.solution;
}

}  // namespace seedjudge::runs
