#include "runs/run_job.hpp"

#include <algorithm>

#include "arena/job_files.hpp"
#include "arena/output_guard.hpp"
#include "common/output_file.hpp"
#include "common/system/machine.hpp"
#include "common/text/format.hpp"
#include "runs/identity/version.hpp"
#include "runs/store/writer.hpp"

namespace seedjudge::runs {

bool may_use_gpu(const SolveJob& job, std::optional<Device> demanded) {
  if (demanded == Device::cpu) return false;
  return job.solver.command ||
         foresee_solver(job.instance.challenge.name(), job.solver, demanded).solver->info.device == Device::gpu;
}

RunJob::RunJob(const SolveJob& job, const std::filesystem::path& folder, std::optional<Device> demanded)
    : folder_{folder}, source_{job.instance}, solver_{solver_of(job)} {
  if (folder.empty()) throw InputError{"name the run's folder with --out DIR"};
  solver_.isolation.hidden.push_back(folder);
  check_solver(challenge().name(), solver_, demanded);
  check_job_files(source_.files(), std::nullopt);
  holds_run(folder);  // It refuses a folder of other files, before the GPU starts.

  const InstanceRequest& request = source_.request();
  const ChallengeInfo& info = challenge().info();
  const auto kept_name = [this](const std::filesystem::path& file) { return keep(file); };
  track_keys_ = source_.is_generated() ? info.seeded_keys : info.input_keys;
  stated_ = {.challenge = std::string{challenge().name()},
             .generator_version = info.generator_version,
             .seed = request.seed,
             .nonce = request.nonce,
             .external = solver_.command.has_value(),
             .solver_seed = job.solver_seed,
             .time_limit = solver_.limits.time,
             .memory_limit = solver_.limits.memory};
  for (const std::filesystem::path& input : request.inputs) stated_.inputs.push_back(keep(input));
  stated_.track = with_files_renamed(request.track, track_keys_, kept_name);

  const bool may_use = may_use_gpu(job, demanded);
  if (may_use || demanded) device_ = choose_device(may_use && solver_.name ? Device::gpu : demanded);
  solver_files_.emplace(solver_);
  if (solver_.command) {
    stated_.solver = *solver_.command;
    stated_.settings = external_settings(solver_, *solver_files_);
    return;
  }
  const auto [chosen, settings] = choose_solver(challenge().name(), solver_, device_);
  device_ = chosen->info.device;
  solver_.name = stated_.solver = chosen->info.name;
  setting_keys_ = chosen->info.settings;
  check_job_files(files_named_in(settings, setting_keys_), std::nullopt);
  stated_.settings = with_files_renamed(settings, setting_keys_, kept_name);
}

void RunJob::require_fit_output(const std::filesystem::path& output) const {
  FilesInUse in_use{.inputs = source_.files(), .shared = solver_.isolation.shared, .folder = folder_};
  for (const auto& [name, original] : originals_) in_use.inputs.push_back(original);
  if (solver_.command) in_use.commands.push_back(*solver_.command);
  guard_output(output, in_use);
  require_writable(output);
}

std::string RunJob::keep(const std::filesystem::path& file) {
  KeptFile kept = describe_file(file, challenge().name_tag(file));
  if (originals_.emplace(kept.name, file).second) stated_.files.push_back(kept);
  return std::move(kept.name);
}

Job RunJob::stated(JobKind kind, std::uint64_t first, std::uint64_t count) const {
  if (count == 0 || count > max_units)
    throw InputError{formatted("a run has from 1 to the limit of {} nonces or shards", max_units)};
  Job job = stated_;
  job.kind = kind;
  job.first = first;
  job.count = count;
  if (!holds_run(folder_)) return job;

  const auto with_defaults = [](Settings settings, std::span<const SettingSpec> keys) {
    for (const SettingSpec& key : keys)
      if (!key.fallback.empty() && !settings.has(key.key)) settings.add(formatted("{}={}", key.key, key.fallback));
    return settings;
  };
  const Job older = read_job(folder_);
  Job completed = older;
  completed.track = with_defaults(older.track, track_keys_);
  completed.settings = with_defaults(older.settings, setting_keys_);
  return hash_of(completed) == hash_of(job) ? older : job;
}

Facts RunJob::machine(unsigned threads, unsigned at_once) const {
  Facts facts{{"device", std::string{name_of(device_)}}, {"cpu", model_of(Device::cpu)}};
  if (device_ == Device::gpu) facts.push_back({"gpu", model_of(Device::gpu)});
  facts.push_back({"threads", std::int64_t{threads}});
  facts.push_back({"jobs", std::int64_t{at_once}});
  if (solver_.command) facts.push_back({"sandboxed", solver_.isolation.sandboxed});
  facts.push_back({"system", operating_system()});
  facts.push_back({"version", std::string{program_version()}});
  facts.push_back(build_fact());
  return facts;
}

Seed solver_seed_of(const Job& job, std::uint64_t unit) {
  if (job.solver_seed) return *job.solver_seed;
  const Seed seed = job.seed.value_or(Seed::from_text("0"));
  const std::optional<std::uint64_t> nonce = job.kind == JobKind::batch ? unit : job.nonce;
  return (nonce ? seed.with_nonce(*nonce) : seed).for_solver();
}

Device device_in(const Facts& machine) {
  const auto device = std::ranges::find(machine, "device", &Fact::name);
  const auto* name = device != machine.end() ? std::get_if<std::string>(&device->value) : nullptr;
  return name != nullptr && *name == name_of(Device::gpu) ? Device::gpu : Device::cpu;
}

void note_device(Facts& machine, Device used) {
  if (used == Device::gpu || device_in(machine) == Device::cpu) return;
  std::ranges::find(machine, "device", &Fact::name)->value = std::string{name_of(Device::cpu)};
  std::erase_if(machine, [](const Fact& fact) { return fact.name == "gpu"; });
}

void add_attempt(Record& record, const Attempt& tried) {
  note_device(record.machine, tried.device);
  record.outcome = name_of(tried.run.outcome);
  record.time_limited = tried.run.time_limited;
  record.timings.steps.emplace_back("solve", tried.seconds);
  record.notes = tried.run.notes;
  if (tried.resident) record.notes.push_back({"resident_seconds", tried.resident->time.count()});
  if (tried.run.outcome != Outcome::answered && !tried.run.stderr_tail.empty())
    record.notes.push_back({"stderr_tail", tried.run.stderr_tail});
  if (tried.run.outcome != Outcome::answered && !tried.run.stdout_tail.empty())
    record.notes.push_back({"stdout_tail", tried.run.stdout_tail});
}

}  // namespace seedjudge::runs
