#include "runs/audit/replay.hpp"

#include "common/text/format.hpp"
#include "common/text/user_text.hpp"
#include "runs/audit/instances.hpp"
#include "runs/run_job.hpp"

namespace seedjudge::runs {

Replay replay_of(const StoredRun& receipt, SolverRequest chosen, std::optional<Device> demanded) {
  const Job& job = receipt.job();
  const bool as_recorded = !chosen.name && !chosen.command;
  if (as_recorded && job.external)
    throw InputError{formatted("this run's solver was the command '{}'; if you trust it, give it with --exec",
                               printable(job.solver))};
  if (as_recorded) chosen.name = job.solver;
  if (!chosen.limits.time) chosen.limits.time = job.time_limit;
  if (!chosen.limits.memory) chosen.limits.memory = job.memory_limit;
  chosen.binary_files |= chosen.command && job.external && job.settings.has("binary");
  chosen.isolation.hidden.push_back(receipt.path());
  check_solver(job.challenge, chosen, demanded);

  const Solver* built_in = chosen.name ? &find_solver(job.challenge, *chosen.name) : nullptr;
  const Device device = choose_device(built_in != nullptr ? built_in->info.device : demanded);
  const bool inherits_settings =
      built_in != nullptr && built_in->info.name == job.solver && chosen.settings.values().empty();
  return [=, &job, shared_cache = JobCache{}](const Instances& instances, const AnyInstance& instance,
                                              const Description& description, std::uint64_t unit,
                                              const Context& context) {
    SolverRequest solver = chosen;
    if (inherits_settings) solver.settings = instances.located(job.settings, built_in->info.settings);
    const Attempt tried = attempt(solver, {instances.challenge(), instance, description}, solver_seed_of(job, unit),
                                  {context.threads, device}, job.kind == JobKind::sharded ? shared_cache : JobCache{});
    if (tried.run.time_limited)
      throw MachineError{
          formatted("the replay of {} {} met the time limit, which the run did not; give a longer --time-limit",
                    job.unit_noun(), unit)};
    return tried.solution;
  };
}

}  // namespace seedjudge::runs
