#include "runs/batch.hpp"

#include <atomic>

#include "arena/workers.hpp"
#include "common/files/mapped_bytes.hpp"
#include "common/files/memory_file.hpp"
#include "common/text/format.hpp"
#include "runs/progress.hpp"

namespace seedjudge::runs {
namespace {

/// Executes the nonces that a run directory lacks, and adds each to it.
class Batch {
 public:
  /// `shared` holds the instance if all nonces have the same one.
  Batch(const RunPlan& run, const BatchOptions& options, WorkItem shared, RunFolder& folder, Progress& progress)
      : run_{run}, options_{options}, shared_{std::move(shared)}, folder_{folder}, warnings_{progress} {}

  /// Returns the mean time for which a solver was busy.
  Seconds run(const Resources& resources) {
    const std::vector<std::uint64_t>& pending = folder_.pending();
    if (pending.empty()) return {};
    Resources quiet{resources.threads, resources.device, warnings_, resources.recount, resources.stop};
    // Check the cost of recounting once for the whole batch, so that it is refused before any work or not at all.
    if (const Plan& plan = run_.plan(); plan.challenge().is_recounted()) {
      const AnyInstance first = shared_.instance
                                    ? *shared_.instance
                                    : plan.source().at(std::nullopt, pending.front()).make({resources.threads});
      quiet.recount = plan.recount_for(first, quiet.recount, pending.size());
    }
    Workers workers{run_.plan(), options_.jobs, folder_.slice_size(), quiet};
    const Facts machine = run_.machine(workers.threads_each(), workers.jobs());
    std::vector<std::optional<NamedMemoryFile>> files(workers.size());
    workers.run(pending.size(), [&](const Workers::Worker& worker, std::size_t index) {
      const WorkItem item{.nonce = pending[index],
                          .instance = shared_.instance,
                          .description = shared_.description,
                          .solver_turn = &worker.solver_turn};
      const Result result = execute(item, worker.resources);
      busy_seconds_ += result.solver->seconds.count();
      auto& file = files[worker.number];
      if (!file) file.emplace(run_.plan().challenge().compact_solution_name());
      store(result, record_of(result, pending[index], machine), *file, {worker.resources.threads});
    });
    return Seconds{busy_seconds_} / workers.jobs();
  }

 private:
  /// A challenge's fault leaves no record, so only its message can tell the author how to repeat it.
  Result execute(const WorkItem& item, const Resources& resources) const try {
    return run_.execute(item, resources);
  } catch (const InputError& error) {
    if (error.code != ErrorCode::challenge_failed) throw;
    throw InputError{error, formatted("nonce {}: {}", item.nonce.value_or(0), error.what())};
  }

  void store(const Result& result, Record record, const NamedMemoryFile& file, const Context& context) {
    if (!record.valid() && !told_of_failure_.exchange(true))
      warnings_.warn(formatted("nonce {} failed: {}{}", record.unit, record.judgement.verdict.rejection->message,
                               result.solver->output_tails()));
    if (!record.valid()) return store_failure(*result.solver, std::move(record), file, context);
    if (!keeps_) return folder_.add(std::move(record), {});
    run_.plan().challenge().write_solution(*result.solver->solution, file.path(), context);
    const bool fits = file_size(file.path()) <= options_.keep_bytes;
    if (!fits && keeps_.exchange(false))
      warnings_.warn(
          formatted("a solution takes {} bytes, so only hashes are kept from here on; --keep all stores every solution",
                    file_size(file.path())));
    folder_.add(std::move(record), fits ? file.path() : "");
    file.clear();
  }

  void store_failure(const SolverRun& run, Record record, const NamedMemoryFile& file, const Context& context) {
    std::optional<std::string> answer = run.unreadable_answer;
    if (run.solution && rejected_bytes_ < options_.keep_bytes) {
      try {
        run_.plan().challenge().write_solution(*run.solution, file.path(), context);
        answer = map_file(file.path()).bytes();
      } catch (const std::exception&) {
        answer.reset();  // A wrong answer may not be writable in the challenge's format, and the batch must go on.
      }
      file.clear();
    }
    if (answer && options_.keep_bytes > 0 && (rejected_bytes_ += answer->size()) <= options_.keep_bytes)
      folder_.add_rejected(std::move(record), *answer);
    else
      folder_.add(std::move(record), {});
  }

  const RunPlan& run_;
  const BatchOptions& options_;
  WorkItem shared_;
  RunFolder& folder_;
  WarningsOnly warnings_;
  std::atomic<bool> keeps_ = options_.keep_bytes > 0;
  std::atomic<std::uint64_t> rejected_bytes_ = 0;
  std::atomic<bool> told_of_failure_ = false;
  std::atomic<double> busy_seconds_ = 0;
};

}  // namespace

RunSummary run_batch(RunPlan& run, const BatchOptions& batch, const RunOptions& options, const Resources& resources) {
  const Stopwatch stopwatch;
  const InstanceSource& source = run.plan().source();
  if (source.request().nonce)
    throw InputError{ErrorCode::conflicting_options, "a batch takes --nonces FIRST..LAST, not --nonce"};
  Job job = run.settle(JobKind::batch, batch.nonces);
  WorkItem shared;
  if (!source.is_generated()) {
    const MadeInstance made = make_instance(source, resources);
    shared = {.instance = made.instance, .description = made.result.instance};
  }
  RunFolder folder{options, run, std::move(job), std::vector<double>(batch.nonces.size(), 1), resources};
  Seconds busy{};
  folder.fill([&] { busy = Batch{run, batch, std::move(shared), folder, resources.progress}.run(resources); });

  RunSummary summary;
  if (options.concludes) {
    folder.conclude([&](const StoredRun& stored_run) {
      summary = summarise(stored_run);
      if (stored_run.complete() && (!stored_run.manifest() || options.key))
        summary.manifest = folder.save_manifest(stored_run, stored_run.fresh_manifest());
    });
  }
  summary.effort = {options.slices, folder.ran(), stopwatch.elapsed(), busy / stopwatch.elapsed()};
  return summary;
}

}  // namespace seedjudge::runs
