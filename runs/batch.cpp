#include "runs/batch.hpp"

#include <atomic>

#include "common/files/memory_file.hpp"
#include "common/text/format.hpp"
#include "runs/audit/instances.hpp"

namespace seedjudge::runs {
namespace {

using Made = Instances::Made;

Made make_described(const InstanceSource& source, const Context& context) {
  const AnyInstance instance = source.make(context);
  return {instance, source.request().challenge.describe(instance, context)};
}

/// Each lane takes a nonce through all its steps. A solver on the CPU has a lane to itself. One on the GPU is shared
/// by three, so that while it works for one, the others generate and verify.
class Lanes {
 public:
  Lanes(const BatchJob& job, const RunJob& run, std::optional<Made> only, RunFolder& folder, const Resources& resources)
      : job_{job},
        run_{run},
        only_{std::move(only)},
        folder_{folder},
        resources_{resources},
        warnings_{resources.progress},
        solvers_(job.jobs.value_or(usual_jobs())),
        threads_each_{std::max(1U, resources.threads.size() / static_cast<unsigned>(solvers_.size()))},
        machine_{run.machine(threads_each_, solvers_.size())},
        keeps_{job.keep_bytes > 0} {}

  /// Returns the mean time for which a solver was busy.
  Seconds run() {
    constexpr std::size_t lanes_per_gpu_solver = 3;
    const std::size_t lanes =
        std::min(folder_.pending().size(), solvers_.size() * (on_gpu() && !caps_process() ? lanes_per_gpu_solver : 1));
    if (lanes == 0) return {};
    // Work on the same GPU would be charged to the solver's time.
    const bool spares_gpu = on_gpu() && ranks_by_time();
    generator_ = only_ || spares_gpu ? Device::cpu : choose_device(resources_.device);
    if (run_.challenge().is_recounted()) {
      const Made first = instance_of(folder_.pending().front(), resources_.threads);
      recount_ = recount_for(run_.solver(), {run_.challenge(), first.instance, first.description}, recount_,
                             folder_.pending().size());
    }
    ThreadPool{static_cast<unsigned>(lanes)}.run(
        lanes, [this](std::size_t lane) { run_lane(solvers_[lane % solvers_.size()]); });
    Seconds busy{};
    for (const SolverSlot& solver : solvers_) busy += solver.busy;
    return busy / solvers_.size();
  }

 private:
  struct SolverSlot {
    std::mutex turn;
    Seconds busy{};
  };

  [[nodiscard]] bool on_gpu() const { return run_.device() == Device::gpu; }
  [[nodiscard]] bool ranks_by_time() const { return run_.challenge().info().ranking == Ranking::time; }
  /// A built-in solver's memory limit would count what other lanes take.
  [[nodiscard]] bool caps_process() const { return !run_.solver().command && run_.solver().limits.memory; }
  [[nodiscard]] unsigned usual_jobs() const {
    return on_gpu() || ranks_by_time() || caps_process()
               ? 1
               : std::clamp<std::size_t>(folder_.share_size(), 1, resources_.threads.size());
  }

  Made instance_of(std::uint64_t nonce, ThreadPool& threads) {
    if (only_) return *only_;
    InstanceRequest request = run_.source().request();
    request.nonce = nonce;
    return make_described(InstanceSource{std::move(request)}, {threads, generator_, warnings_});
  }

  void run_lane(SolverSlot& solver) {
    const std::vector<std::uint64_t>& pending = folder_.pending();
    try {
      ThreadPool threads{threads_each_};
      const NamedMemoryFile file{run_.challenge().compact_solution_name()};
      for (std::size_t index = next_++; index < pending.size(); index = next_++)
        run_nonce(pending[index], solver, threads, file);
    } catch (...) {
      next_ = pending.size();
      throw;
    }
  }

  void run_nonce(std::uint64_t nonce, SolverSlot& solver, ThreadPool& threads, const NamedMemoryFile& file) {
    const AnyChallenge& challenge = run_.challenge();
    Record record{.unit = nonce, .machine = machine_};
    const Made made = record.timings.measure("generate", [&] { return instance_of(nonce, threads); });
    record.instance_hash = made.description.hash;

    std::unique_lock turn{solver.turn};
    const Attempt tried = attempt(run_.solver(), {challenge, made.instance, made.description},
                                  solver_seed_of(folder_.job(), nonce), {threads, run_.device(), warnings_});
    solver.busy += tried.seconds;
    turn.unlock();
    run_.solver_files().require_unchanged();
    add_attempt(record, tried);

    const Context on_cpu{threads, Device::cpu, warnings_, recount_};
    record.judgement = tried.judged_by({challenge, made.instance, on_cpu}, record.timings);
    if (!record.valid() && !told_of_failure_.exchange(true))
      warnings_.warn(formatted("nonce {} failed: {}{}", nonce, record.judgement.verdict.rejection->message,
                               tried.run.last_words()));
    if (!record.valid() || !keeps_) return folder_.add(std::move(record), {});

    challenge.write_solution(*tried.solution, file.path(), on_cpu);
    const bool fits = file_size(file.path()) <= job_.keep_bytes;
    if (!fits && keeps_.exchange(false))
      warnings_.warn(
          formatted("a solution takes {} bytes, so only hashes are kept from here on; --keep all stores every solution",
                    file_size(file.path())));
    folder_.add(std::move(record), fits ? file.path() : "");
    file.clear();
  }

  const BatchJob& job_;
  const RunJob& run_;
  std::optional<Made> only_;
  RunFolder& folder_;
  const Resources& resources_;
  WarningsOnly warnings_;
  std::vector<SolverSlot> solvers_;
  unsigned threads_each_;
  Facts machine_;
  Device generator_ = Device::cpu;
  Recount recount_ = resources_.recount;
  std::atomic<bool> keeps_;
  std::atomic<bool> told_of_failure_ = false;
  std::atomic<std::size_t> next_ = 0;
};

}  // namespace

RunSummary run_batch(const BatchJob& job, const RunOptions& options, const Resources& resources) {
  const Stopwatch stopwatch;
  if (job.solve.instance.nonce) throw InputError{"a batch takes --nonces FIRST..LAST, not --nonce"};
  SolveJob solve = job.solve;
  if (options.reused) solve.solver.isolation.hidden.push_back(*options.reused);
  const RunJob run{solve, options.folder, resources.device};
  Job stated = run.stated(JobKind::batch, job.nonces.first, job.nonces.count);
  std::optional<Made> only;
  if (!run.source().is_generated())
    only = make_described(run.source(), {resources.threads, Device::cpu, resources.progress});

  RunFolder folder{options, run, std::move(stated), std::vector<double>(job.nonces.count, 1), resources};
  Seconds busy{};
  folder.fill([&] { busy = Lanes{job, run, std::move(only), folder, resources}.run(); });

  RunSummary summary;
  if (options.concludes) {
    folder.conclude([&](const StoredRun& receipt) {
      summary = summarise(receipt);
      if (receipt.complete() && (!receipt.seal() || options.key))
        summary.seal = folder.seal(receipt, receipt.fresh_manifest());
    });
  }
  summary.effort = {options.cuts, folder.ran(), stopwatch.elapsed(), busy / stopwatch.elapsed()};
  return summary;
}

}  // namespace seedjudge::runs
