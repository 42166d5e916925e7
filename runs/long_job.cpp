#include "runs/long_job.hpp"

#include "common/files/memory_file.hpp"
#include "common/text/format.hpp"
#include "runs/audit/instances.hpp"

namespace seedjudge::runs {
namespace {

void solve_shards(const RunJob& run, const Problem& whole, RunFolder& folder, const Resources& resources) {
  const AnyChallenge& challenge = whole.challenge;
  const std::size_t count = folder.job().count;
  WarningsOnly warnings{resources.progress};
  const Context on_cpu{resources.threads, Device::cpu, warnings};
  const Context on_device{resources.threads, run.device(), count == 1 ? resources.progress : warnings};
  const Facts machine = run.machine(resources.threads.size(), 1);
  const JobCache cache;
  const NamedMemoryFile file{challenge.compact_solution_name()};
  for (const std::uint64_t index : folder.pending()) {
    const AnyInstance shard = shard_of(challenge, whole.instance, {index, count});
    // Only an external solver is told the description.
    const Description description = run.solver().command ? challenge.describe(shard, on_cpu) : whole.description;
    const Attempt tried =
        attempt(run.solver(), {challenge, shard, description}, solver_seed_of(folder.job(), index), on_device, cache);
    run.solver_files().require_unchanged();
    if (!tried.solution)
      throw SolverError{formatted("shard {}: {}{}", index, tried.run.failure, tried.run.last_words())};

    Record record{.unit = index, .instance_hash = whole.description.hash, .machine = machine};
    add_attempt(record, tried);
    record.judgement.solution_hash = challenge.hash_solution(*tried.solution, on_cpu);
    challenge.write_solution(*tried.solution, file.path(), on_cpu);
    folder.add(std::move(record), file.path());
    file.clear();
  }
}

void add_whole(Report& report, const RunSummary& summary, const Record& whole) {
  const Job& job = summary.job;
  report.solver = {.name = job.external ? "exec" : job.solver,
                   .settings = job.settings,
                   .seed = solver_seed_of(job, 0),
                   .time_limit = job.time_limit,
                   .time_limited = whole.time_limited};
  report.device = device_in(summary.machine);
  report.judgement = whole.judgement;
  auto& steps = report.timings.steps;
  steps.emplace_back("solve", Seconds{summary.solve_seconds->mean * static_cast<double>(job.count)});
  steps.insert(steps.end(), whole.timings.steps.begin(), whole.timings.steps.end());
}

}  // namespace

LongResult run_long_job(const SolveJob& job, const RunOptions& options, const Resources& resources) {
  const Stopwatch stopwatch;
  const RunJob run{job, options.folder, resources.device};
  const AnyChallenge& challenge = run.challenge();
  Context on_cpu{resources.threads, Device::cpu, resources.progress};
  const Context making{resources.threads, run.source().is_generated() ? choose_device(resources.device) : Device::cpu,
                       resources.progress};
  Report report{.challenge = std::string{challenge.name()},
                .seed = job.instance.seed,
                .nonce = job.instance.nonce,
                .threads = resources.threads.size()};
  const AnyInstance instance = report.timings.measure("generate", [&] { return run.source().make(making); });
  report.instance = report.timings.measure("hash_instance", [&] { return challenge.describe(instance, on_cpu); });
  if (job.output) challenge.check_output(instance, *job.output);
  on_cpu.recount = recount_for(run.solver(), {challenge, instance, report.instance}, resources.recount);

  const std::vector<double> work = challenge.shard_work(instance);
  RunFolder folder{options, run, run.stated(JobKind::sharded, 0, work.size()), work, resources};
  if (job.output) run.require_fit_output(*job.output);  // Only now, as it may lie in the new folder.
  folder.fill([&] { solve_shards(run, {challenge, instance, report.instance}, folder, resources); });

  LongResult result;
  std::optional<Whole> whole;
  const auto conclude = [&](const StoredRun& receipt) {
    result.summary = summarise(receipt);
    std::optional<Manifest> seal = receipt.seal();
    // One verdict is enough for all the ranks.
    const bool leads = std::ranges::all_of(options.cuts, [](Shard cut) { return cut.index == 0; });
    if (!receipt.complete() || (seal && !leads)) return;

    whole = judge_whole(receipt, {challenge, instance, on_cpu, job.verifier_seed}, report.instance.hash);
    whole->record.machine = run.machine(resources.threads.size(), 1);
    note_device(whole->record.machine, device_in(result.summary.machine));
    // A rejection is a proof, and stands even if another draw of the verifier misses the fault.
    if (seal && !seal->whole->valid()) whole->record = *seal->whole;
    const bool is_new = !seal || seal->whole->valid() != whole->record.valid();
    if (is_new) seal = receipt.fresh_manifest(whole->record);
    if (is_new || options.key) result.summary.seal = folder.seal(receipt, *seal);
  };
  if (options.concludes) folder.conclude(conclude);
  result.summary.effort = {options.cuts, folder.ran(), stopwatch.elapsed()};
  if (!whole) return result;

  add_whole(report, result.summary, whole->record);
  report.solver->command = run.solver().command;
  report.solver->sandboxed = run.solver().command && run.solver().isolation.sandboxed;
  report.run = manifest_facts(result.summary);
  if (job.output && !report.rejected()) {
    report.timings.measure("write", [&] { challenge.write_solution(whole->solution, *job.output, on_cpu); });
    report.written = job.output;
  }
  result.report = std::move(report);
  return result;
}

}  // namespace seedjudge::runs
