#include "runs/run_plan.hpp"

#include <algorithm>

#include "arena/output_guard.hpp"
#include "common/output_file.hpp"
#include "common/system/machine.hpp"
#include "common/text/format.hpp"
#include "runs/identity/version.hpp"
#include "runs/store/writer.hpp"

namespace seedjudge::runs {

namespace {

Request as_part_of_a_run(Request request, const RunOptions& options) {
  if (options.folder.empty()) throw InputError{ErrorCode::missing_argument, "name the run's folder with --out DIR"};
  request.solver.limits.log = kept_log_bytes;
  request.private_paths.push_back(options.folder);
  if (options.reused) request.private_paths.push_back(*options.reused);
  if (request.output) request.private_paths.push_back(*std::exchange(request.output, std::nullopt));
  return request;
}

Settings with_defaults(Settings settings, std::span<const SettingSpec> keys) {
  settings.add_missing(Settings{}.completed(keys, "key"));
  return settings;
}

}  // namespace

RunPlan::RunPlan(Request request, const RunOptions& options, std::optional<Device> demanded)
    : folder_{options.folder},
      output_{request.output},
      plan_{as_part_of_a_run(std::move(request), options), demanded},
      solver_files_{plan_.request().solver} {
  holds_run(folder_);  // It refuses a folder of other files.
  // They are hashed before they are loaded, so that an edit in between is noticed when they are copied.
  for (const std::filesystem::path& file : plan_.input_files())
    inputs_.emplace(file, describe_file(file, plan_.challenge().name_tag(file)));
}

Job RunPlan::settle(JobKind kind, const NonceList& units) {
  if (units.size() == 0 || units.size() > max_units)
    throw InputError{ErrorCode::out_of_range,
                     formatted("a run has from 1 to the limit of {} nonces or shards", max_units)};
  const InstanceRequest& instance = plan_.source().request();
  const SolverRequest& solver = plan_.request().solver;
  const ChallengeInfo& info = plan_.challenge().info();
  Job job{.kind = kind,
          .seed = instance.seed,
          .nonce = instance.nonce,
          .external = plan_.runner().is_external(),
          .solver_seed = plan_.request().solver_seed,
          .time_limit = solver.limits.time,
          .memory_limit = solver.limits.memory};
  job.set_challenge(plan_.challenge());
  job.set_units(units);
  originals_.clear();
  const auto keep = [&](const std::filesystem::path& file) {
    const auto known = inputs_.find(file);
    KeptFile kept = known != inputs_.end() ? known->second : describe_file(file, plan_.challenge().name_tag(file));
    if (originals_.emplace(kept.name, file).second) job.files.push_back(kept);
    return std::move(kept.name);
  };
  const auto& track_keys = plan_.source().is_generated() ? info.seeded_keys : info.input_keys;
  for (const std::filesystem::path& input : instance.inputs) job.inputs.push_back(keep(input));
  job.track = with_files_renamed(instance.track, track_keys, keep);

  plan_.settle_device();
  const Runner& runner = plan_.runner();
  job.solver = solver.folder ? solver.folder->identity() : solver.command.value_or(runner.info().name);
  job.settings = solver.folder    ? folder_settings(plan_, solver_files_)
                 : solver.command ? external_settings(solver, solver_files_)
                                  : with_files_renamed(runner.settings(), runner.info().settings, keep);
  if (!holds_run(folder_)) return job;

  const Job older = read_job(folder_);
  Job completed = older;
  completed.track = with_defaults(older.track, track_keys);
  completed.settings = with_defaults(older.settings, runner.info().settings);
  return hash_of(completed) == hash_of(job) ? older : job;
}

void RunPlan::check_output_file(Progress& progress) const {
  if (!output_) return;
  const SolverRequest& solver = plan_.request().solver;
  FilesInUse in_use{.inputs = plan_.input_files(), .shared = solver.isolation.shared, .folder = folder_};
  if (solver.command) in_use.commands.push_back(*solver.command);
  for (const std::string& notice : guard_output(*output_, in_use)) progress.warn(notice);
  require_writable(*output_);
}

Facts RunPlan::machine(unsigned threads, unsigned at_once) const {
  const Device device = plan_.runner().info().device;
  Facts facts{{"device", std::string{name_of(device)}}, {"cpu", model_of(Device::cpu)}};
  if (device == Device::gpu) facts.push_back({"gpu", model_of(Device::gpu)});
  facts.push_back({"threads", std::int64_t{threads}});
  facts.push_back({"jobs", std::int64_t{at_once}});
  if (plan_.runner().is_external()) facts.push_back({"sandboxed", plan_.request().solver.isolation.sandboxed});
  facts.push_back({"system", operating_system()});
  facts.push_back({"version", std::string{program_version()}});
  facts.push_back(build_fact());
  return facts;
}

Result RunPlan::execute(const WorkItem& item, const Resources& resources) const {
  Result result = seedjudge::execute(plan_, item, resources);
  solver_files_.require_unchanged();
  return result;
}

Record record_of(const Result& result, std::uint64_t unit, Facts machine) {
  Record record{.unit = unit,
                .instance_hash = result.instance.hash,
                .judgement = result.judgement.value_or(Judgement{}),
                .timings = result.timings,
                .machine = std::move(machine)};
  if (!result.solver) return record;
  const SolverRun& run = *result.solver;
  note_device(record.machine, run.device);
  record.outcome = name_of(run.outcome);
  record.time_limited = run.time_limited;
  record.notes = run.claims();
  record.trace = {run.stdout_tail, run.stderr_tail};
  for (const SolverRun::Save& save : run.saves) record.trace.saves.push_back({save.time, save.quality});
  if (run.outcome != Outcome::answered && !run.stderr_tail.empty())
    record.notes.push_back({"stderr_tail", usual_tail_of(run.stderr_tail)});
  if (run.outcome != Outcome::answered && !run.stdout_tail.empty())
    record.notes.push_back({"stdout_tail", usual_tail_of(run.stdout_tail)});
  return record;
}

Device device_in(const Facts& machine) {
  return find_fact<std::string>(machine, "device") == name_of(Device::gpu) ? Device::gpu : Device::cpu;
}

void note_device(Facts& machine, Device used) {
  if (used == Device::gpu || device_in(machine) == Device::cpu) return;
  std::ranges::find(machine, "device", &Fact::name)->value = std::string{name_of(Device::cpu)};
  std::erase_if(machine, [](const Fact& fact) { return fact.name == "gpu"; });
}

}  // namespace seedjudge::runs
