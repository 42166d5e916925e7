#include "runs/long_job.hpp"

#include "common/files/memory_file.hpp"
#include "common/text/format.hpp"
#include "runs/audit/instances.hpp"

namespace seedjudge::runs {
namespace {

void solve_shards(const RunPlan& run, const MadeInstance& whole, RunFolder& folder, const Resources& resources) {
  const AnyChallenge& challenge = run.plan().challenge();
  const std::size_t count = folder.job().count;
  WarningsOnly warnings{resources.progress};
  const Resources quiet{
      .threads = resources.threads, .progress = count == 1 ? resources.progress : warnings, .stop = resources.stop};
  const Context on_cpu{resources.threads, Device::cpu, warnings};
  const Facts machine = run.machine(resources.threads.size(), 1);
  const JobCache cache;
  const NamedMemoryFile file{challenge.compact_solution_name()};
  for (const std::uint64_t index : folder.pending()) {
    const Result result = run.execute(
        {.instance = shard_of(challenge, whole.instance, {index, count}), .is_judged = false, .cache = cache}, quiet);
    const SolverRun& solver = *result.solver;
    if (!solver.solution)
      throw SolverError{solver.error_code(), formatted("shard {}: {}{}", index, solver.failure, solver.output_tails())};

    Record record = record_of(result, index, machine);
    record.instance_hash = whole.result.instance.hash;
    record.judgement.solution_hash = challenge.hash_solution(*solver.solution, on_cpu);
    challenge.write_solution(*solver.solution, file.path(), on_cpu);
    folder.add(std::move(record), file.path());
    file.clear();
  }
}

/// The shards may have been solved by other processes, so all that is known of them comes from the run directory.
void add_whole(Result& result, const Plan& plan, const RunSummary& summary, const Whole& whole) {
  const Job& job = summary.job;
  const std::optional<SolverFolder>& folder = plan.request().solver.folder;
  result.device = device_in(summary.machine);
  result.solver = {.name = plan.runner().info().name,
                   .settings = job.settings,
                   .seed = job.solver_seed.value_or(plan.source().solver_seed()),
                   .time_limit = job.time_limit,
                   .time_limited = whole.record.time_limited,
                   .command = plan.request().solver.command,
                   .folder_hash = folder ? std::optional{folder->hash} : std::nullopt,
                   .sandboxed = plan.runner().is_external() && plan.request().solver.isolation.sandboxed,
                   .solution = whole.solution,
                   .seconds = Seconds{summary.solve_seconds->mean * static_cast<double>(job.count)},
                   .device = result.device};
  result.judgement = whole.record.judgement;
  result.run = manifest_facts(summary);
  auto& steps = result.timings.steps;
  steps.emplace_back("solve", result.solver->seconds);
  steps.insert(steps.end(), whole.record.timings.steps.begin(), whole.record.timings.steps.end());
}

}  // namespace

LongJob run_long_job(RunPlan& run, const RunOptions& options, const Resources& resources) {
  const Stopwatch stopwatch;
  const Plan& plan = run.plan();
  const AnyChallenge& challenge = plan.challenge();
  MadeInstance made = make_instance(plan.source(), resources);
  const AnyInstance& instance = made.instance;
  if (run.output()) challenge.check_output(instance, *run.output());
  const Context on_cpu{resources.threads, Device::cpu, resources.progress,
                       plan.recount_for(instance, resources.recount)};

  const std::vector<double> work = challenge.shard_work(instance);
  RunFolder folder{options, run, run.settle(JobKind::sharded, {0, work.size()}), work, resources};
  run.check_output_file(resources.progress);
  folder.fill([&] { solve_shards(run, made, folder, resources); });

  LongJob job;
  std::optional<Whole> whole;
  const auto conclude = [&](const StoredRun& stored_run) {
    job.summary = summarise(stored_run);
    std::optional<Manifest> manifest = stored_run.manifest();
    // Once there is a manifest, only the first rank verifies the merged solution again.
    const bool leads = std::ranges::all_of(options.slices, [](Shard cut) { return cut.index == 0; });
    if (!stored_run.complete() || (manifest && !leads)) return;

    whole =
        judge_whole(stored_run, {challenge, instance, on_cpu, plan.request().verifier_seed}, made.result.instance.hash);
    whole->record.machine = run.machine(resources.threads.size(), 1);
    note_device(whole->record.machine, device_in(job.summary.machine));
    // A rejection is conclusive, so it stands even if the verifier's new random draw misses the fault.
    if (manifest && !manifest->whole->valid()) whole->record = *manifest->whole;
    const bool is_new = !manifest || manifest->whole->valid() != whole->record.valid();
    if (is_new) manifest = stored_run.fresh_manifest(whole->record);
    if (is_new || options.key) job.summary.manifest = folder.save_manifest(stored_run, *manifest);
  };
  if (options.concludes) folder.conclude(conclude);
  job.summary.effort = {options.slices, folder.ran(), stopwatch.elapsed()};
  if (!whole) return job;

  add_whole(made.result, plan, job.summary, *whole);
  if (run.output()) write_output(challenge, *run.output(), made.result, resources);
  job.result = std::move(made.result);
  return job;
}

}  // namespace seedjudge::runs
