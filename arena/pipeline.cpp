#include "arena/pipeline.hpp"

#include "arena/device_choice.hpp"
#include "arena/output_guard.hpp"
#include "verifier/recount.hpp"

namespace seedjudge {
namespace {

/// The steps for one instance, which fill in its result. It is also their `Progress`, where a stop request takes hold.
class Steps final : Progress {
 public:
  Steps(InstanceSource source, const Resources& resources)
      : result{.challenge = std::string{source.request().challenge.name()},
               .seed = source.request().seed,
               .nonce = source.request().nonce,
               .threads = resources.threads.size()},
        source_{std::move(source)},
        challenge_{source_.request().challenge},
        resources_{resources} {
    if (const auto& folder = challenge_.info().folder) result.challenge_hash = folder->hash;
  }

  /// Files are read on the CPU, as they may yet prove to be bad input.
  AnyInstance make(bool solver_expects_gpu) {
    const bool takes_gpu = resources_.device
                               ? resources_.device == Device::gpu
                               : solver_expects_gpu || wants_gpu_to_generate(source_, resources_.threads.size());
    if (takes_gpu) early_start_.emplace(source_);
    if (takes_gpu && source_.is_generated()) result.device = choose_device(resources_.device);
    return result.timings.measure("generate", [&] { return source_.make(on(result.device)); });
  }

  void describe(const AnyInstance& instance) {
    result.instance =
        result.timings.measure("hash_instance", [&] { return challenge_.describe(instance, on(result.device)); });
    if (resources_.device) choose_device(resources_.device);  // A demand for a GPU holds even where none is needed.
  }

  void run(Runner& runner, const AnyInstance& instance, const std::optional<Seed>& seed, const WorkItem& item) {
    std::unique_lock<std::mutex> turn;
    if (item.solver_turn != nullptr) turn = std::unique_lock{*item.solver_turn};
    update("solving", 0);
    const bool keeps_saves = item.is_judged && item.judges_saves && challenge_.info().ranking == Ranking::quality;
    result.solver = runner.run({challenge_, instance, result.instance, keeps_saves},
                               seed ? *seed : source_.solver_seed(), on(runner.info().device), item.cache);
    result.device = result.solver->device;
    result.timings.steps.emplace_back("solve", result.solver->seconds);
  }

  void judge(const AnyInstance& instance, const GivenSolution& solution, Recount recount,
             const std::optional<Seed>& verifier_seed) {
    const Context context{resources_.threads, Device::cpu, *this, recount};
    const Judge judge{challenge_, instance, context, verifier_seed};
    const auto* file = std::get_if<std::filesystem::path>(&solution);
    result.judgement = file != nullptr ? judge.judge_file(*file, result.timings)
                                       : judge.judge(std::get<AnySolution>(solution), result.timings);
  }

  /// This is in none of the timings, which are those of the final answer.
  void judge_saves(const AnyInstance& instance, Recount recount) {
    const Context context{resources_.threads, Device::cpu, *this, recount};
    Timings unreported;
    for (SolverRun::Save& save : result.solver->saves)
      if (const auto solution = std::exchange(save.solution, std::nullopt))
        save.quality = Judge{challenge_, instance, context}.judge(*solution, unreported).verdict.quality;
  }

  Result result;

 private:
  Context on(Device device) { return {resources_.threads, device, *this}; }

  void update(std::string_view activity, double fraction) override {
    if (resources_.stop.stop_requested()) throw Cancelled{};
    resources_.progress.update(activity, fraction);
  }
  void heartbeat() override {
    if (resources_.stop.stop_requested()) throw Cancelled{};
    resources_.progress.heartbeat();
  }
  void warn(std::string_view message) override { resources_.progress.warn(message); }

  InstanceSource source_;
  const AnyChallenge& challenge_;
  const Resources& resources_;
  std::optional<EarlyGpuStart> early_start_;
};

template <class Write>
void write_file_of(Result& result, const std::filesystem::path& file, const Resources& resources, Write write) {
  resources.progress.update("writing", 0);
  result.timings.measure("write", [&] { write(Context{resources.threads, Device::cpu, resources.progress}); });
  result.written = file;
}

}  // namespace

Result execute(const Plan& plan, const WorkItem& item, const Resources& resources) {
  const Request& request = plan.request();
  const unsigned threads = resources.threads.size();
  Steps steps{plan.source().at(item.seed, item.nonce), resources};
  Result& result = steps.result;

  const AnyInstance instance = item.instance ? *item.instance : steps.make(plan.expects_gpu(threads));
  if (item.description)
    result.instance = *item.description;
  else if (item.is_judged || plan.runner().is_external())
    steps.describe(instance);
  // These refuse the work before the solver has spent time on it.
  if (request.output) plan.challenge().check_output(instance, *request.output);
  const Recount recount = item.is_judged ? plan.recount_for(instance, resources.recount) : Recount{};

  steps.run(plan.runner_for(instance, result.device, threads), instance, request.solver_seed, item);
  if (request.solver.folder) result.solver->folder_hash = request.solver.folder->hash;

  if (const SolverRun& run = *result.solver; !run.solution)
    result.judgement = {.verdict = {Rejection{.code = std::string{name_of(run.outcome)}, .message = run.failure}}};
  else if (item.is_judged)
    steps.judge(instance, *run.solution, recount, request.verifier_seed);
  steps.judge_saves(instance, recount);
  return std::move(result);
}

MadeInstance make_instance(const InstanceSource& source, const Resources& resources) {
  Steps steps{source, resources};
  AnyInstance instance = steps.make(/*solver_expects_gpu=*/false);
  steps.describe(instance);
  return {std::move(instance), std::move(steps.result)};
}

Result solve(Request request, const Resources& resources) {
  const Plan plan{std::move(request), resources.device};
  Resources granted = resources;
  // Naming a GPU solver demands the GPU, so that its lack is found before any work.
  if (plan.request().solver.name && plan.runner().info().device == Device::gpu) granted.device = Device::gpu;
  // To verify every save of a linked solver would slow a small job down.
  Result result = execute(plan, {.judges_saves = plan.runner().is_external()}, granted);
  if (!plan.runner().is_external() && result.solver->outcome == Outcome::no_answer)
    throw SolverError{result.solver->error_code(), result.solver->failure};
  if (plan.request().output) write_output(plan.challenge(), *plan.request().output, result, resources);
  return result;
}

void write_output(const AnyChallenge& challenge, const std::filesystem::path& file, Result& result,
                  const Resources& resources) {
  if (!result.solver->solution) return;
  if (result.rejected()) return resources.progress.warn("the rejected solution was not written to " + file.native());
  write_file_of(result, file, resources,
                [&](const Context& context) { challenge.write_solution(*result.solver->solution, file, context); });
}

Result verify(InstanceRequest instance, const GivenSolution& solution, const Resources& resources,
              const std::optional<Seed>& verifier_seed) {
  const InstanceSource source{std::move(instance)};
  std::vector<std::filesystem::path> inputs = source.files();
  if (const auto* file = std::get_if<std::filesystem::path>(&solution)) inputs.push_back(*file);
  check_files(inputs, std::nullopt);
  Steps steps{source, resources};
  const AnyInstance made = steps.make(/*solver_expects_gpu=*/false);
  steps.describe(made);
  steps.judge(made, solution, resolve_recount(resources.recount, source.request().challenge, made), verifier_seed);
  return std::move(steps.result);
}

Result generate(InstanceRequest instance, const std::optional<std::filesystem::path>& output,
                const Resources& resources) {
  const AnyChallenge& challenge = instance.challenge;
  if (!instance.inputs.empty()) instance.track.add_missing(Settings::parse(challenge.info().conversion_track));
  const InstanceSource source{std::move(instance)};
  check_files(source.files(), output);
  MadeInstance made = make_instance(source, resources);
  if (output)
    write_file_of(made.result, *output, resources,
                  [&](const Context& context) { challenge.write_instance(made.instance, *output, context); });
  return std::move(made.result);
}

}  // namespace seedjudge
