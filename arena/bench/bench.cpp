#include "arena/bench/bench.hpp"

#include <exception>
#include <map>
#include <numeric>
#include <set>

#include "arena/bench/bench_report.hpp"
#include "arena/device_choice.hpp"
#include "arena/output_guard.hpp"
#include "arena/resident/resident_solver.hpp"
#include "common/output_file.hpp"
#include "common/report/render.hpp"
#include "common/system/machine.hpp"
#include "common/text/format.hpp"

#if SEEDJUDGE_HAS_CUDA
#include "common/gpu/cuda.hpp"
#endif

namespace seedjudge {
namespace {

struct Contender {
  std::string label;
  Plan plan;
  bool is_baseline = false;
};

/// Where the settings begin in NAME:KEY=VALUE. A folder's own path may hold colons.
std::size_t end_of_name(const std::string& label) {
  std::size_t colon = label.find(':');
  for (std::error_code ignored; colon != std::string::npos; colon = label.find(':', colon + 1))
    if (const std::string name = label.substr(0, colon);
        !names_folder(name) || std::filesystem::is_directory(name, ignored))
      break;
  return colon;
}

bool takes(const SolverInfo& solver, const std::string& key) {
  return std::ranges::count(solver.settings, key, &SettingSpec::key) > 0;
}

Plan plan_for(const std::string& label, const BenchRequest& request, const InstanceSource& first,
              std::optional<Device> device) {
  Request one{first.request(), request.conditions};
  if (request.csv) one.private_paths.push_back(*request.csv);
  if (std::ranges::count(request.commands, label) > 0) {
    one.solver.command = label;
  } else {
    const std::size_t colon = end_of_name(label);
    one.solver.name = label.substr(0, colon);
    one.solver.settings = Settings::parse(colon == std::string::npos ? "" : label.substr(colon + 1));
  }
  return {std::move(one), device};
}

bool is_external(const Contender& one) { return one.plan.runner().is_external(); }
bool is_resident(const Contender& one) { return is_external(one) && one.plan.runner().resident_memory(); }

/// Each solver has one plan, which serves every track.
std::vector<Contender> contenders_of(const BenchRequest& request, const InstanceSource& first,
                                     std::optional<Device> device) {
  std::vector<std::string> labels = request.solvers;
  labels.insert(labels.end(), request.commands.begin(), request.commands.end());
  for (const std::string& label : request.baselines)
    if (std::ranges::count(labels, label) == 0) labels.push_back(label);
  if (labels.empty()) labels.push_back(default_solver_of(request.instance.challenge, choose_device(device)));

  std::vector<Contender> contenders;
  contenders.reserve(labels.size());
  for (const std::string& label : labels)
    contenders.push_back(
        {label, plan_for(label, request, first, device), std::ranges::count(request.baselines, label) > 0});
  // Only the plans tell which settings each solver has, and whether any is resident, so they are now made again.
  const bool has_resident = std::ranges::any_of(contenders, is_resident);
  for (Contender& one : std::exchange(contenders, {})) {
    Request completed = one.plan.request();
    if (has_resident) completed.solver.placement = Placement::resident;
    for (const auto& [key, value] : request.settings.values())
      if (takes(one.plan.runner().info(), key) && !completed.solver.settings.has(key))
        completed.solver.settings.add(key, value);
    contenders.push_back({one.label, Plan{std::move(completed), device}, one.is_baseline});
    check_files(contenders.back().plan.input_files(), request.csv);
  }
  if (request.baselines.empty()) contenders.front().is_baseline = true;
  for (const auto& setting : request.settings.values())
    if (std::ranges::none_of(contenders,
                             [&](const Contender& one) { return takes(one.plan.runner().info(), setting.first); }))
      throw InputError{ErrorCode::unknown_setting,
                       formatted("none of the solvers has the setting {}", quote(setting.first))};
  return contenders;
}

/// One solver's rounds in a row, during which no other solver has a process. A round's number gives its nonce.
struct Turn {
  std::size_t solver;
  std::vector<unsigned> rounds;
};

/// Each lap starts with another solver, so that none always follows the same one. A lap is one round, unless solvers
/// are resident: their processes are slow to start, so there are few laps, and each has its own warm-ups.
std::vector<Turn> schedule(const BenchRequest& request, std::size_t solvers, bool has_resident) {
  constexpr unsigned most_resident_laps = 3;
  const unsigned laps =
      has_resident ? std::min(request.repeats, most_resident_laps) : request.warmups + request.repeats;
  // A process that gets a file is replaced after every round, and warms up by itself.
  const unsigned warmups = request.instance.inputs.empty() ? request.warmups : 0;
  std::vector<Turn> turns;
  for (unsigned lap = 0; lap < laps; ++lap) {
    std::vector<unsigned> rounds{lap};
    if (has_resident) {
      rounds.resize(warmups);
      std::iota(rounds.begin(), rounds.end(), 0);
      for (unsigned repeat = lap; repeat < request.repeats; repeat += laps) rounds.push_back(request.warmups + repeat);
    }
    for (std::size_t place = 0; place < solvers; ++place) turns.push_back({(lap + place) % solvers, rounds});
  }
  return turns;
}

/// Lines that the last solver pinned in the GPU's cache would help it in its next turn, and hinder the others.
void unpin_cache([[maybe_unused]] Device device) {
#if SEEDJUDGE_HAS_CUDA
  // GPUs that cannot pin lines refuse the call.
  if (device == Device::gpu && cudaCtxResetPersistingL2Cache() != cudaSuccess) cudaGetLastError();
#endif
}

std::string doubt_about(const BenchRow& row, const Contender& contender) {
  if (!row.fresh && is_resident(contender))
    return "the instance is not fresh, so an author who knew it could have put the answer in the solver";
  if (!row.fresh && is_external(contender))
    return "the instance is not fresh, so it could have stored the answer, and gets no speed-up";
  if (row.measured->working_time() <= time_floor) return "too quick to measure, so it counts as a microsecond";
  return row.copy_share > 1.0 ? "faster than a copy, so it may be measuring a cache" : "";
}

std::vector<InstanceSource> sources_of(const BenchRequest& request) {
  std::vector<Settings> tracks{request.instance.track};
  for (const SweptKey& sweep : request.sweeps)
    for (const Settings& track : std::exchange(tracks, {}))
      for (const std::string& value : sweep.values) tracks.emplace_back(track).add(sweep.key, value);

  std::vector<InstanceSource> sources;
  for (const Settings& track : tracks) {
    InstanceRequest instance = request.instance;
    instance.track = track;
    sources.emplace_back(instance);
  }
  if (request.fresh && !sources.front().is_generated())
    throw InputError{ErrorCode::unsupported, "only a generated instance can be fresh each round"};
  return sources;
}

/// One solver's rounds on one track.
class Rounds {
 public:
  void add(const SolverRun& run, const Verdict& verdict) {
    totals_.push_back(run.seconds.count());
    if (run.device_cost) {
      residents_.push_back(run.device_cost->time.count());
      latest_.peak_device_bytes = std::max(latest_.peak_device_bytes.value_or(0), run.device_cost->peak_bytes);
    }
    if (verdict.quality) qualities_.push_back(*verdict.quality);
    latest_.workload = verdict.workload;
    latest_.notes = run.notes;
  }

  Measurement finish() {
    latest_.total = statistics::Spread::of(totals_);
    if (!residents_.empty()) latest_.resident = statistics::Spread::of(residents_);
    std::sort(qualities_.begin(), qualities_.end());
    if (!qualities_.empty()) latest_.quality = qualities_[qualities_.size() / 2];
    return latest_;
  }

 private:
  std::vector<double> totals_;
  std::vector<double> residents_;
  std::vector<Quality> qualities_;
  Measurement latest_;
};

class Bench {
 public:
  Bench(const BenchRequest& request, const Resources& resources, std::vector<Contender> contenders)
      : request_{request}, resources_{resources}, contenders_{std::move(contenders)} {}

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

  [[nodiscard]] bool has_external() const { return std::ranges::any_of(contenders_, is_external); }

 private:
  [[nodiscard]] Device device_for(const Contender& one) const {
    const Runner& runner = one.plan.runner();
    return one.plan.request().solver.name ? runner.info().device : choose_device(resources_.device);
  }

  /// The progress bar counts rounds, so the work within one is kept from it.
  [[nodiscard]] Resources quietly(Recount recount = {}) const {
    return {.threads = resources_.threads, .device = resources_.device, .recount = recount, .stop = resources_.stop};
  }

  /// An instance without a nonce is followed by nonce 1.
  [[nodiscard]] WorkItem item_for(const InstanceSource& first, unsigned steps_on) const {
    const auto nonce = steps_on > 0 ? std::optional{first.request().nonce.value_or(0) + steps_on} : std::nullopt;
    Resources making = quietly();
    if (first.is_generated()) making.device = choose_device(making.device);
    const MadeInstance made = make_instance(first.at(std::nullopt, nonce), making);
    return {.nonce = nonce, .instance = made.instance, .description = made.result.instance, .judges_saves = false};
  }

  static void label(std::vector<BenchRow>& rows, const Description& description) {
    for (BenchRow& row : rows) {
      row.track = description.track;
      row.instance_hash = description.hash.hex();
    }
  }

  void run_rounds(const InstanceSource& first, std::vector<BenchRow>& rows) {
    WorkItem item = item_for(first, 0);
    label(rows, *item.description);
    for (Contender& one : contenders_) one.plan.settle_device();

    std::vector<Rounds> counted(rows.size());
    const unsigned rounds = request_.warmups + request_.repeats;
    std::vector<Recount> recounts;
    recounts.reserve(contenders_.size());
    for (const Contender& one : contenders_)
      recounts.push_back(one.plan.recount_for(*item.instance, resources_.recount, rounds));
    // A solver from outside could carry answers within it, so it meets no generated instance twice.
    const bool varies_the_nonce = request_.fresh || (has_external() && first.is_generated());
    std::set<std::string> hashes{item.description->hash.hex()};
    const std::vector<Turn> turns = schedule(request_, rows.size(), std::ranges::any_of(contenders_, is_resident));
    const resident::CommonRooms rooms;
    unsigned item_round = 0;
    for (const Turn& turn : turns) {
      BenchRow& row = rows[turn.solver];
      const Plan& plan = contenders_[turn.solver].plan;
      resources_.progress.update(row.track, 1.0 * (&turn - turns.data()) / turns.size());
      for (const unsigned round : turn.rounds) {
        if (varies_the_nonce && std::exchange(item_round, round) != round) item = item_for(first, round);
        if (round == request_.warmups) label(rows, *item.description);
        hashes.insert(item.description->hash.hex());
        Rounds warmup;
        item.cache = {};  // No work passes from one timed run to the next.
        if (row.failure.empty())
          run_once(plan, item, recounts[turn.solver], round < request_.warmups ? warmup : counted[turn.solver], row);
      }
      plan.runner().release();
    }
    // A single round is fresh if a second would have been.
    if (rounds == 1 && varies_the_nonce) hashes.insert(item_for(first, 1).description->hash.hex());
    for (std::size_t i = 0; i < rows.size(); ++i) {
      rows[i].fresh = hashes.size() == std::max(rounds, 2U);
      if (rows[i].failure.empty()) rows[i].measured = counted[i].finish();
    }
    add_protocol_costs(rows);
  }

  void add_protocol_costs(std::vector<BenchRow>& rows) {
    const auto solved = std::exchange(last_solved_, std::nullopt);
    std::map<Device, Seconds> costs;
    for (std::size_t i = 0; i < rows.size(); ++i) {
      const auto memory = contenders_[i].plan.runner().resident_memory();
      if (!memory || !solved || !rows[i].measured) continue;
      if (!costs.contains(*memory))
        costs[*memory] = resident::protocol_cost(request_.instance.challenge, solved->first, solved->second, *memory,
                                                 {resources_.threads});
      rows[i].measured->protocol = costs[*memory];
    }
  }

  void run_once(const Plan& plan, const WorkItem& item, Recount recount, Rounds& rounds, BenchRow& row) try {
    if (!plan.runner().is_external()) unpin_cache(plan.runner().info().device);
    const Result result = execute(plan, item, quietly(recount));
    const SolverRun& run = *result.solver;
    row.device = run.device;
    row.failure = run.failure;
    if (run.solution) {
      const Verdict& verdict = result.judgement->verdict;
      row.sampled |= !verdict.proved();
      rounds.add(run, verdict);
      row.rejected = !verdict.valid();
      if (verdict.valid() && plan.request().solver.placement == Placement::resident)
        last_solved_.emplace(*item.instance, *run.solution);
      if (verdict.rejection) row.failure = "rejected: " + verdict.rejection->message;
    }
    if (!row.failure.empty()) row.stderr_tail = run.stderr_tail;
    if (!row.failure.empty()) row.stdout_tail = run.stdout_tail;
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
    const auto total = [](const BenchRow& row) { return std::max(Seconds{row.measured->total.median}, time_floor); };
    // An external solver can claim no time of its own, so beside one nobody's claim ranks.
    const auto ranked = [&](const BenchRow& row) { return has_external() ? total(row) : row.measured->working_time(); };
    const auto may_be_stored = [&](const BenchRow& row) {
      const Contender& one = contenders_[&row - rows.data()];
      return !row.fresh && is_external(one) && !is_resident(one);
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
      row.doubt = doubt_about(row, contenders_[&row - rows.data()]);
    }
  }

  const BenchRequest& request_;
  const Resources& resources_;
  std::vector<Contender> contenders_;
  std::map<Device, double> copy_rates_;
  std::optional<std::pair<AnyInstance, AnySolution>> last_solved_;  ///< The protocol's cost is measured on it.
  std::exception_ptr first_failure_;
};

Facts setup_of(const BenchRequest& request, bool fresh, bool has_external) {
  Facts facts{{"challenge", std::string{request.instance.challenge.name()}}};
  std::vector<std::string> inputs{request.instance.inputs.begin(), request.instance.inputs.end()};
  if (!inputs.empty()) facts.push_back({"inputs", std::move(inputs)});
  if (request.instance.seed) facts.push_back({"seed", request.instance.seed->hex()});
  if (request.instance.nonce) facts.push_back({"nonce", std::to_string(*request.instance.nonce)});
  for (const auto& [key, value] : request.settings.values()) facts.push_back({"set_" + key, value});
  if (const auto time = request.conditions.limits.time) facts.push_back({"time_limit", time->count()});
  if (const auto bytes = request.conditions.limits.memory)
    facts.push_back({"memory_limit", static_cast<std::int64_t>(*bytes)});
  facts.insert(
      facts.end(),
      {{"warmups", std::int64_t{request.warmups}}, {"repeats", std::int64_t{request.repeats}}, {"fresh", fresh}});
  if (has_external) facts.push_back({"sandboxed", request.conditions.isolation.sandboxed});
  return facts;
}

}  // namespace

SweptKey SweptKey::parse(std::string_view text) {
  Settings assignment;
  assignment.add(text);
  const auto& [key, list] = *assignment.values().begin();
  SweptKey sweep{key};
  for (std::size_t start = 0; start < list.size(); start += sweep.values.back().size() + 1)
    sweep.values.push_back(list.substr(start, list.find(',', start) - start));
  return sweep;
}

bool BenchReport::succeeded() const {
  return std::ranges::all_of(rows, [](const BenchRow& row) {
    return row.measured || (!row.rejected && row.is_baseline && !row.baseline.empty());
  });
}

BenchReport bench(const BenchRequest& request, const Resources& resources) {
  const std::vector<InstanceSource> sources = sources_of(request);
  for (const InstanceSource& source : sources) check_files(source.files(), request.csv);
  Bench bench{request, resources, contenders_of(request, sources.front(), resources.device)};
  BenchReport report;
  for (const InstanceSource& source : sources)
    for (BenchRow& row : bench.run_track(source)) report.rows.push_back(std::move(row));
  if (std::ranges::none_of(report.rows, [](const BenchRow& row) { return row.measured || row.rejected; }))
    bench.rethrow_failure();
  report.setup = setup_of(request, std::ranges::all_of(report.rows, &BenchRow::fresh), bench.has_external());
  report.machine = bench.machine();
  if (request.csv) save(report_of(report), report::as_csv, *request.csv);
  return report;
}

}  // namespace seedjudge
