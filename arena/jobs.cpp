#include "arena/jobs.hpp"

#include "arena/job_files.hpp"

namespace seedjudge {
namespace {

struct Prepared {
  AnyInstance instance;
  Report report;
};

/// Makes the instance and begins its report. Files are read on the CPU, as they may yet prove to be bad input.
Prepared prepare(const InstanceSource& source, const Resources& resources) {
  const InstanceRequest& request = source.request();
  const Context context{resources.threads, source.is_generated() ? choose_device(resources.device) : Device::cpu,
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

AnySolution run_solver(const Solver& solver, const AnyInstance& instance, const SolveRequest& request, Report& report) {
  request.context.progress.update("solving", 0);
  auto solved = report.timings.measure("solve", [&] { return solver.solve(instance, request); });
  report.device = solver.info.device;
  if (solved.resident) {
    solved.notes.push_back({"resident_seconds", solved.resident->time.count()});
    solved.notes.push_back({"peak_device_bytes", static_cast<std::int64_t>(solved.resident->peak_bytes)});
  }
  report.solver = {solver.info.name,   request.settings,    request.seed,
                   request.time_limit, solved.time_limited, std::move(solved.notes)};
  return std::move(solved.solution);
}

}  // namespace

Report run_job(GenerateJob job, const Resources& resources) {
  const AnyChallenge& challenge = job.instance.challenge;
  if (!job.instance.inputs.empty()) {
    const Settings stand_ins = Settings::parse(challenge.info().conversion_track);
    for (const auto& [key, value] : stand_ins.values())
      if (!job.instance.track.has(key)) job.instance.track.add(concat(key, '=', value));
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
  SolverChoice choice = foresee_solver(challenge.name(), job.solver, resources.device);
  std::vector<std::filesystem::path> inputs = source.files();
  for (const auto& file : files_named_in(choice.settings, choice.solver->info.settings)) inputs.push_back(file);
  check_job_files(inputs, job.output);
  if (job.solver.name && choice.solver->info.device == Device::gpu) resources.device = Device::gpu;

  auto [instance, report] = prepare(source, resources);
  if (!job.solver.name) choice = choose_solver(challenge.name(), job.solver, choose_device(resources.device));
  const SolveRequest request{.context = {resources.threads, choice.solver->info.device, resources.progress},
                             .settings = choice.settings,
                             .seed = job.solver_seed.value_or(source.solver_seed()),
                             .time_limit = job.time_limit};
  const AnySolution solution = run_solver(*choice.solver, instance, request, report);

  const Context context = cpu_context(resources);
  report.judgement = Judge{challenge, instance, context, job.verifier_seed}.judge(solution, report.timings);
  if (job.output && report.rejected())
    resources.progress.warn(concat("the rejected solution was not written to ", job.output->native()));
  else if (job.output)
    write_output(*job.output, report, resources.progress,
                 [&] { challenge.write_solution(solution, *job.output, context); });
  return std::move(report);
}

Report run_job(const VerifyJob& job, const Resources& resources) {
  const InstanceSource source{job.instance};
  std::vector<std::filesystem::path> inputs = source.files();
  inputs.push_back(job.solution);
  check_job_files(inputs, std::nullopt);

  auto [instance, report] = prepare(source, resources);
  const Context context = cpu_context(resources);
  report.judgement =
      Judge{job.instance.challenge, instance, context, job.verifier_seed}.judge_file(job.solution, report.timings);
  return std::move(report);
}

}  // namespace seedjudge
