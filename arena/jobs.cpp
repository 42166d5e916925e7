#include "arena/jobs.hpp"

#include "arena/attempt.hpp"
#include "arena/gpu_use.hpp"
#include "arena/job_files.hpp"
#include "common/text/format.hpp"
#include "verifier/recount_cost.hpp"

namespace seedjudge {
namespace {

struct Prepared {
  AnyInstance instance;
  Report report;
};

/// Makes the instance and begins its report. Files are read on the CPU, as they may yet prove to be bad input.
Prepared prepare(const InstanceSource& source, const Resources& resources, bool solver_expects_gpu = false) {
  const InstanceRequest& request = source.request();
  const bool takes_gpu = resources.device
                             ? resources.device == Device::gpu
                             : solver_expects_gpu || wants_gpu_to_generate(source, resources.threads.size());
  std::optional<EarlyGpuStart> start;
  if (takes_gpu) start.emplace(source);
  const Context context{resources.threads,
                        takes_gpu && source.is_generated() ? choose_device(resources.device) : Device::cpu,
                        resources.progress};
  Report report{.challenge = std::string{request.challenge.name()},
                .seed = request.seed,
                .nonce = request.nonce,
                .device = context.device,
                .threads = resources.threads.size()};
  AnyInstance instance = report.timings.measure("generate", [&] { return source.make(context); });
  report.instance =
      report.timings.measure("hash_instance", [&] { return request.challenge.describe(instance, context); });
  if (resources.device) choose_device(resources.device);  // A demand for a GPU holds even where none is needed.
  return {std::move(instance), std::move(report)};
}

Context cpu_context(const Resources& resources) {
  return {resources.threads, Device::cpu, resources.progress, resources.recount};
}

template <class Write>
void write_output(const std::filesystem::path& file, Report& report, Progress& progress, Write write) {
  progress.update("writing", 0);
  report.timings.measure("write", write);
  report.written = file;
}

void add_attempt(Report& report, const Attempt& tried) {
  report.timings.steps.emplace_back("solve", tried.seconds);
  report.device = tried.device;
  report.solver = tried.run;
  if (!tried.resident) return;
  report.solver->notes.push_back({"resident_seconds", tried.resident->time.count()});
  report.solver->notes.push_back({"peak_device_bytes", static_cast<std::int64_t>(tried.resident->peak_bytes)});
}

/// The instance's files, and those that a built-in solver's settings name.
std::vector<std::filesystem::path> inputs_of(const InstanceSource& source, const SolverRequest& solver,
                                             std::optional<Device> demanded) {
  std::vector<std::filesystem::path> inputs = source.files();
  if (solver.command) return inputs;
  const auto [chosen, settings] = foresee_solver(source.request().challenge.name(), solver, demanded);
  const auto named = files_named_in(settings, chosen->info.settings);
  inputs.insert(inputs.end(), named.begin(), named.end());
  return inputs;
}

}  // namespace

SolverRequest solver_of(const SolveJob& job) {
  SolverRequest solver = job.solver;
  if (job.time_limit) solver.limits.time = job.time_limit;
  if (job.output) solver.isolation.hidden.push_back(*job.output);
  return solver;
}

Report run_job(GenerateJob job, const Resources& resources) {
  const AnyChallenge& challenge = job.instance.challenge;
  if (!job.instance.inputs.empty()) {
    const Settings stand_ins = Settings::parse(challenge.info().conversion_track);
    for (const auto& [key, value] : stand_ins.values())
      if (!job.instance.track.has(key)) job.instance.track.add(formatted("{}={}", key, value));
  }
  const InstanceSource source{std::move(job.instance)};
  check_job_files(source.files(), job.output);

  Prepared prepared = prepare(source, resources);
  if (job.output)
    write_output(*job.output, prepared.report, resources.progress,
                 [&] { challenge.write_instance(prepared.instance, *job.output, cpu_context(resources)); });
  return std::move(prepared.report);
}

Report run_job(const SolveJob& job, Resources resources) {
  const AnyChallenge& challenge = job.instance.challenge;
  const InstanceSource source{job.instance};
  const SolverRequest solver = solver_of(job);
  check_solver(challenge.name(), solver, resources.device);
  check_job_files(inputs_of(source, solver, resources.device), job.output);
  // A solver that is named brings its device. The GPU is then demanded, so that its lack is found before any work.
  auto device = solver.name ? find_solver(challenge.name(), *solver.name).info.device : resources.device;
  if (device == Device::gpu) resources.device = device;

  const unsigned threads = resources.threads.size();
  auto [instance, report] = prepare(source, resources, !device && expects_gpu_to_solve(source, solver, threads));
  if (job.output) challenge.check_output(instance, *job.output);
  resources.recount = recount_for(solver, {challenge, instance, report.instance}, resources.recount);
  // A GPU that has made the instance is running already.
  if (!device && report.device == Device::cpu && !wants_gpu_to_solve(challenge.name(), solver, instance, threads))
    device = Device::cpu;
  const Attempt tried =
      attempt(solver, {challenge, instance, report.instance}, job.solver_seed.value_or(source.solver_seed()),
              {resources.threads, choose_device(device), resources.progress});
  // A built-in solver that gives up has nothing to report but why.
  if (!solver.command && tried.run.outcome == Outcome::no_answer) throw SolverError{tried.run.failure};
  add_attempt(report, tried);

  const Context context = cpu_context(resources);
  report.judgement = tried.judged_by({challenge, instance, context, job.verifier_seed}, report.timings);
  if (job.output && !report.rejected())
    write_output(*job.output, report, resources.progress,
                 [&] { challenge.write_solution(*tried.solution, *job.output, context); });
  else if (job.output && tried.solution)
    resources.progress.warn(formatted("the rejected solution was not written to {}", job.output->native()));
  return std::move(report);
}

Report run_job(const VerifyJob& job, const Resources& resources) {
  const InstanceSource source{job.instance};
  std::vector<std::filesystem::path> inputs = source.files();
  inputs.push_back(job.solution);
  check_job_files(inputs, std::nullopt);

  auto [instance, report] = prepare(source, resources);
  Context context = cpu_context(resources);
  context.recount = settled(context.recount, job.instance.challenge, instance);
  report.judgement =
      Judge{job.instance.challenge, instance, context, job.verifier_seed}.judge_file(job.solution, report.timings);
  return std::move(report);
}

}  // namespace seedjudge
