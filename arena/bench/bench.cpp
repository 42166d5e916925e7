#include "arena/bench/bench.hpp"

#include <exception>
#include <map>
#include <set>

#include "arena/attempt.hpp"
#include "arena/bench/fields.hpp"
#include "arena/job_files.hpp"
#include "common/output_file.hpp"
#include "common/system/machine.hpp"
#include "common/text/format.hpp"

#if SEEDJUDGE_HAS_CUDA
#include "common/gpu/cuda.hpp"
#endif

namespace seedjudge {
namespace {

struct Contender {
  std::string label;
  SolverRequest request;
  const Solver* built_in = nullptr;
  bool is_baseline = false;
};

bool takes(const Solver* solver, const std::string& key) {
  return solver != nullptr && std::ranges::count(solver->info.settings, key, &SettingSpec::key) > 0;
}

Contender contender_for(const std::string& label, const BenchJob& job, std::optional<Device> device) {
  const std::string_view challenge = job.instance.challenge.name();
  Contender contender{label, job.conditions, nullptr, std::ranges::count(job.baselines, label) > 0};
  SolverRequest& request = contender.request;
  if (job.time_limit) request.limits.time = job.time_limit;
  if (job.csv) request.isolation.hidden.push_back(*job.csv);
  if (std::ranges::count(job.commands, label) > 0) {
    request.command = label;
  } else {
    const std::size_t colon = label.find(':');
    request.name = label.substr(0, colon);
    request.settings = Settings::parse(colon == std::string::npos ? "" : label.substr(colon + 1));
    contender.built_in = &find_solver(challenge, *request.name);
    for (const auto& [key, value] : job.settings.values())
      if (takes(contender.built_in, key) && !request.settings.has(key))
        request.settings.add(formatted("{}={}", key, value));
  }
  check_solver(challenge, request, device);
  return contender;
}

std::vector<Contender> contenders_of(const BenchJob& job, std::optional<Device> device) {
  std::vector<std::string> labels = job.solvers;
  labels.insert(labels.end(), job.commands.begin(), job.commands.end());
  for (const std::string& label : job.baselines)
    if (std::ranges::count(labels, label) == 0) labels.push_back(label);
  if (labels.empty()) labels.push_back(best_solver(job.instance.challenge.name(), choose_device(device)).info.name);

  std::vector<Contender> contenders;
  contenders.reserve(labels.size());
  for (const std::string& label : labels) contenders.push_back(contender_for(label, job, device));
  if (job.baselines.empty()) contenders.front().is_baseline = true;
  for (const auto& setting : job.settings.values())
    if (std::ranges::none_of(contenders, [&](const Contender& one) { return takes(one.built_in, setting.first); }))
      throw InputError{formatted("none of the solvers has the setting {}", quote(setting.first))};
  return contenders;
}

/// A solver from outside could carry answers within it, so it meets no generated instance twice.
bool varies_the_nonce(const BenchJob& job) {
  return job.fresh || (!job.commands.empty() && job.instance.inputs.empty());
}

/// Lines that the last solver pinned in the GPU's cache would help it in its next turn, and hinder the others.
void unpin_cache([[maybe_unused]] Device device) {
#if SEEDJUDGE_HAS_CUDA
  // GPUs that cannot pin lines refuse the call.
  if (device == Device::gpu && cudaCtxResetPersistingL2Cache() != cudaSuccess) cudaGetLastError();
#endif
}

std::string doubt_about(const BenchRow& row, bool may_be_stored) {
  if (may_be_stored) return "the instance is not fresh, so it could have stored the answer, and gets no speed-up";
  if (row.measured->working_time() <= time_floor) return "too quick to measure, so it counts as a microsecond";
  return row.copy_share > 1.0 ? "faster than a copy, so it may be measuring a cache" : "";
}

std::vector<InstanceSource> sources_of(const BenchJob& job) {
  std::vector<Settings> tracks{job.instance.track};
  for (const Sweep& sweep : job.sweeps)
    for (const Settings& track : std::exchange(tracks, {}))
      for (const std::string& value : sweep.values)
        tracks.emplace_back(track).add(formatted("{}={}", sweep.key, value));

  std::vector<InstanceSource> sources;
  for (const Settings& track : tracks) {
    InstanceRequest request = job.instance;
    request.track = track;
    sources.emplace_back(request);
  }
  if (job.fresh && !sources.front().is_generated())
    throw InputError{"only a generated instance can be fresh each round"};
  return sources;
}

/// One solver's rounds on one track.
class Tally {
 public:
  void add(const Attempt& tried, const Verdict& verdict) {
    totals_.push_back(tried.seconds);
    if (tried.resident) {
      residents_.push_back(tried.resident->time);
      latest_.peak_device_bytes = std::max(latest_.peak_device_bytes.value_or(0), tried.resident->peak_bytes);
    }
    if (verdict.quality) qualities_.push_back(*verdict.quality);
    latest_.workload = verdict.workload;
    latest_.notes = tried.run.notes;
  }

  Measurement finish() {
    latest_.total = Spread::of(totals_);
    if (!residents_.empty()) latest_.resident = Spread::of(residents_);
    std::sort(qualities_.begin(), qualities_.end());
    if (!qualities_.empty()) latest_.quality = qualities_[qualities_.size() / 2];
    return latest_;
  }

 private:
  std::vector<Seconds> totals_;
  std::vector<Seconds> residents_;
  std::vector<std::int64_t> qualities_;
  Measurement latest_;
};

class Bench {
 public:
  Bench(const BenchJob& job, const Resources& resources, std::vector<Contender> contenders)
      : job_{job}, resources_{resources}, contenders_{std::move(contenders)} {}

  std::vector<BenchRow> run_track(const InstanceSource& first) {
    std::string track;
    for (const auto& [key, value] : first.request().track.values())
      if (!value.empty()) track += formatted("{}{}={}", track.empty() ? "" : ",", key, value);
    std::vector<BenchRow> rows;
    rows.reserve(contenders_.size());
    for (const Contender& one : contenders_) rows.push_back({track, "", one.label, device_for(one), one.is_baseline});
    try {
      run_rounds(first, rows);
    } catch (...) {
      const std::string cause = note_failure();
      for (BenchRow& row : rows)
        if (row.failure.empty()) row.failure = cause;
    }
    compare(rows);
    return rows;
  }

  /// Throws the first failure that was no solver's own, if there was one.
  void rethrow_failure() const {
    if (first_failure_) std::rethrow_exception(first_failure_);
  }

  [[nodiscard]] Facts machine() const {
    Facts facts{{"system", operating_system()},
                {"cpu", model_of(Device::cpu)},
                {"threads", std::int64_t{resources_.threads.size()}}};
    if (std::ranges::any_of(contenders_, [&](const Contender& one) { return device_for(one) == Device::gpu; }))
      facts.push_back({"gpu", model_of(Device::gpu)});
    for (const auto& [device, rate] : copy_rates_)
      facts.push_back({formatted("{}_copy_gb_per_s", name_of(device)), rate / 1e9});
    return facts;
  }

 private:
  /// The progress bar counts rounds, so the work within one is kept from it.
  [[nodiscard]] Context context_on(Device device) const { return {resources_.threads, device}; }

  [[nodiscard]] Device device_for(const Contender& one) const {
    return one.built_in != nullptr ? one.built_in->info.device : choose_device(resources_.device);
  }

  [[nodiscard]] AnyInstance make(const InstanceSource& source) const {
    AnyInstance instance =
        source.make(context_on(source.is_generated() ? choose_device(resources_.device) : Device::cpu));
    if (resources_.device) choose_device(resources_.device);
    return instance;
  }

  static void label(std::vector<BenchRow>& rows, const Description& description) {
    for (BenchRow& row : rows) {
      row.track = description.track;
      row.instance_hash = description.hash.hex();
    }
  }

  void run_rounds(const InstanceSource& first, std::vector<BenchRow>& rows) {
    const AnyChallenge& challenge = job_.instance.challenge;
    AnyInstance instance = make(first);
    Description description = challenge.describe(instance, context_on(Device::cpu));
    label(rows, description);
    for (const BenchRow& row : rows) choose_device(row.device);

    std::vector<Tally> tallies(rows.size());
    const unsigned rounds = job_.warmups + job_.repeats;
    std::vector<Recount> recounts;
    for (const Contender& one : contenders_)
      recounts.push_back(recount_for(one.request, {challenge, instance, description}, resources_.recount, rounds));
    std::set<std::string> hashes;
    for (unsigned round = 0; round < rounds; ++round) {
      const InstanceSource source = varies_the_nonce(job_) ? first.later(round) : first;
      if (varies_the_nonce(job_) && round > 0) {
        instance = make(source);
        description = challenge.describe(instance, context_on(Device::cpu));
        if (round == job_.warmups) label(rows, description);
      }
      hashes.insert(description.hash.hex());
      // Each round starts with another solver, so that none always follows the same one.
      for (std::size_t turn = 0; turn < rows.size(); ++turn) {
        const std::size_t i = (round + turn) % rows.size();
        resources_.progress.update(rows[i].track, 1.0 * (round * rows.size() + turn) / (rounds * rows.size()));
        Tally warmup;
        if (rows[i].failure.empty())
          run_once(contenders_[i], {challenge, instance, description}, source.solver_seed(), recounts[i],
                   round < job_.warmups ? warmup : tallies[i], rows[i]);
      }
    }
    // A single round is fresh if a second would have been.
    if (rounds == 1 && varies_the_nonce(job_))
      hashes.insert(challenge.describe(make(first.later(1)), context_on(Device::cpu)).hash.hex());
    for (std::size_t i = 0; i < rows.size(); ++i) {
      rows[i].fresh = hashes.size() == std::max(rounds, 2U);
      if (rows[i].failure.empty()) rows[i].measured = tallies[i].finish();
    }
  }

  void run_once(const Contender& contender, const Problem& problem, const Seed& seed, Recount recount, Tally& tally,
                BenchRow& row) try {
    const Device offered = device_for(contender);
    if (contender.built_in != nullptr) unpin_cache(offered);
    const Attempt tried = attempt(contender.request, problem, seed, context_on(offered));
    row.device = tried.device;
    row.failure = tried.run.failure;
    if (tried.solution) {
      const Verdict verdict = problem.challenge.verify(problem.instance, *tried.solution, Seed::from_entropy(),
                                                       {.threads = resources_.threads, .recount = recount});
      row.sampled |= !verdict.proved();
      tally.add(tried, verdict);
      row.rejected = !verdict.valid();
      if (verdict.rejection) row.failure = "rejected: " + verdict.rejection->message;
    }
    if (!row.failure.empty()) row.stderr_tail = tried.run.stderr_tail;
    if (!row.failure.empty()) row.stdout_tail = tried.run.stdout_tail;
  } catch (...) {
    row.failure = note_failure();
  }

  /// The cause of the exception being handled. One that no job expects is thrown on.
  std::string note_failure() {
    const auto noted = [&](const char* cause) {
      if (!first_failure_) first_failure_ = std::current_exception();
      return cause;
    };
    try {
      throw;
    } catch (const SolverError& error) {
      return error.what();
    } catch (const InputError& error) {
      return noted(error.what());
    } catch (const MachineError& error) {
      return noted(error.what());
    } catch (const std::bad_alloc&) {
      return noted("out of memory");
    }
  }

  /// None if there is no room for the copy.
  std::optional<double> copy_rate(Device device) try {
    if (!copy_rates_.contains(device)) copy_rates_[device] = measure_copy_rate(device, resources_.threads);
    return copy_rates_[device];
  } catch (const MachineError&) {
    return std::nullopt;
  } catch (const std::bad_alloc&) {
    return std::nullopt;
  }

  void add_rates(BenchRow& row) {
    const Seconds time = row.measured->working_time();
    const auto [bytes, flops] = row.measured->workload;
    if (flops > 0) row.flops_per_second = static_cast<double>(flops) / time.count();
    if (bytes == 0) return;
    row.bytes_per_second = static_cast<double>(bytes) / time.count();
    if (const auto rate = copy_rate(row.device)) row.copy_share = *row.bytes_per_second / *rate;
  }

  void compare(std::vector<BenchRow>& rows) {
    const auto total = [](const BenchRow& row) { return std::max(row.measured->total.median, time_floor); };
    // An external solver can claim no time of its own, so beside one nobody's claim ranks.
    const auto ranked = [&](const BenchRow& row) {
      return job_.commands.empty() ? row.measured->working_time() : total(row);
    };
    const auto may_be_stored = [&](const BenchRow& row) {
      return !row.fresh && std::ranges::count(job_.commands, row.solver) > 0;
    };
    const BenchRow* baseline = nullptr;
    for (const BenchRow& row : rows)
      if (row.is_baseline && row.measured && (baseline == nullptr || ranked(row) < ranked(*baseline))) baseline = &row;
    for (BenchRow& row : rows) {
      if (baseline != nullptr) row.baseline = baseline->solver;
      if (!row.measured) continue;
      if (baseline != nullptr && !may_be_stored(row) && !may_be_stored(*baseline)) {
        row.speedup = ranked(*baseline) / ranked(row);
        row.total_speedup = total(*baseline) / total(row);
      }
      add_rates(row);
      row.doubt = doubt_about(row, may_be_stored(row));
    }
  }

  const BenchJob& job_;
  const Resources& resources_;
  std::vector<Contender> contenders_;
  std::map<Device, double> copy_rates_;
  std::exception_ptr first_failure_;
};

Facts setup_of(const BenchJob& job, bool fresh) {
  Facts facts{{"challenge", std::string{job.instance.challenge.name()}}};
  std::vector<std::string> inputs{job.instance.inputs.begin(), job.instance.inputs.end()};
  if (!inputs.empty()) facts.push_back({"inputs", std::move(inputs)});
  if (job.instance.seed) facts.push_back({"seed", job.instance.seed->hex()});
  if (job.instance.nonce) facts.push_back({"nonce", std::to_string(*job.instance.nonce)});
  for (const auto& [key, value] : job.settings.values()) facts.push_back({"set_" + key, value});
  if (job.time_limit) facts.push_back({"time_limit", job.time_limit->count()});
  if (const auto bytes = job.conditions.limits.memory)
    facts.push_back({"memory_limit", static_cast<std::int64_t>(*bytes)});
  facts.insert(facts.end(),
               {{"warmups", std::int64_t{job.warmups}}, {"repeats", std::int64_t{job.repeats}}, {"fresh", fresh}});
  if (!job.commands.empty()) facts.push_back({"sandboxed", job.conditions.isolation.sandboxed});
  return facts;
}

}  // namespace

Sweep Sweep::parse(std::string_view text) {
  Settings assignment;
  assignment.add(text);
  const auto& [key, list] = *assignment.values().begin();
  Sweep sweep{key};
  for (std::size_t start = 0; start < list.size(); start += sweep.values.back().size() + 1)
    sweep.values.push_back(list.substr(start, list.find(',', start) - start));
  return sweep;
}

Spread Spread::of(std::vector<Seconds> times) {
  std::sort(times.begin(), times.end());
  return {(times[(times.size() - 1) / 2] + times[times.size() / 2]) / 2, times.front(), times.back()};
}

bool BenchReport::succeeded() const {
  return std::ranges::all_of(rows, [](const BenchRow& row) {
    return row.measured || (!row.rejected && row.is_baseline && !row.baseline.empty());
  });
}

BenchReport run_job(const BenchJob& job, const Resources& resources) {
  const std::vector<InstanceSource> sources = sources_of(job);
  for (const InstanceSource& source : sources) check_job_files(source.files(), job.csv);
  std::vector<Contender> contenders = contenders_of(job, resources.device);
  for (const Contender& one : contenders)
    if (one.built_in != nullptr)
      check_job_files(files_named_in(one.request.settings, one.built_in->info.settings), job.csv);

  Bench bench{job, resources, std::move(contenders)};
  BenchReport report;
  for (const InstanceSource& source : sources)
    for (BenchRow& row : bench.run_track(source)) report.rows.push_back(std::move(row));
  if (std::ranges::none_of(report.rows, [](const BenchRow& row) { return row.measured || row.rejected; }))
    bench.rethrow_failure();
  report.setup = setup_of(job, std::ranges::all_of(report.rows, &BenchRow::fresh));
  report.machine = bench.machine();
  if (job.csv) write_file(*job.csv, bench_csv(report));
  return report;
}

}  // namespace seedjudge
