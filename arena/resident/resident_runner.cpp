#include "arena/resident/resident_runner.hpp"

#include "arena/resident/embedded.hpp"
#include "arena/resident/resident_solver.hpp"
#include "common/text/format.hpp"

namespace seedjudge {
namespace {

sandbox::Task task_for(const SolverFolder& folder, const SolverRequest& request) {
  const Device device = folder.manifest.device;
  sandbox::Task task{.folder = folder.built,
                     .with_gpu = device == Device::gpu,
                     .limits = request.limits,
                     .isolation = request.isolation};
  if (const auto* library = std::get_if<SolverManifest::Library>(&folder.manifest.entry))
    return resident::host_task(std::move(task), formatted("./{}", resident::library_host_name), device,
                               {library->file});
  const auto& function = std::get<SolverManifest::Function>(folder.manifest.entry);
  task.variables.insert({{"SEEDJUDGE_HOST", std::string{resident::python_host_text}},
                         {"SEEDJUDGE_HOST_0", function.file},
                         {"SEEDJUDGE_HOST_1", function.name}});
  task.command =
      formatted(R"(exec python3 -B -c "$SEEDJUDGE_HOST" {} "$SEEDJUDGE_HOST_0" "$SEEDJUDGE_HOST_1")", name_of(device));
  return task;
}

/// The sandbox does not count a shared page that the solver has never touched, but the judge pays to read it.
std::uint64_t largest_answer(const Limits& limits, Device memory) {
  return memory == Device::cpu && limits.memory ? std::min(limits.output, *limits.memory) : limits.output;
}

class ResidentRunner final : public Runner {
 public:
  ResidentRunner(const AnyChallenge& challenge, const SolverRequest& request)
      : Runner{{.name = request.folder->source,
                .device = request.folder->manifest.device,
                .settings = request.folder->manifest.settings},
               request.settings.completed(request.folder->manifest.settings, request.name.value() + " setting")},
        folder_{*request.folder},
        time_limit_{request.limits.time},
        cutoff_{request.isolation.under ? std::nullopt : time_limit_},
        sandboxed_{request.isolation.sandboxed},
        solver_{challenge,
                {info().name, task_for(folder_, request), info().device, /*warms_up=*/true,
                 largest_answer(request.limits, info().device)}} {}

  [[nodiscard]] bool is_external() const override { return true; }
  [[nodiscard]] std::optional<Device> resident_memory() const override { return solver_.memory(); }
  void try_loading() override { solver_.try_loading(); }
  void release() override { solver_.release(); }

  SolverRun run(const SolverInput& problem, const Seed& seed, const Context& context,
                const JobCache& /*cache*/) override {
    SolverRun run{.name = info().name,
                  .settings = settings(),
                  .seed = seed,
                  .time_limit = time_limit_,
                  .folder_hash = folder_.hash,
                  .sandboxed = sandboxed_,
                  .device = info().device};
    const resident::RoundTerms terms{.settings = settings(),
                                     .seed = seed,
                                     .time_limit = time_limit_,
                                     .cutoff = cutoff_,
                                     .keeps_saves = problem.keeps_saves};
    solver_.run(problem.instance, terms, context, run);
    return run;
  }

 private:
  SolverFolder folder_;  ///< It keeps the built copy in the cache.
  std::optional<Seconds> time_limit_;
  std::optional<Seconds> cutoff_;  ///< A solver under a debugger has none.
  bool sandboxed_;
  resident::ResidentSolver solver_;
};

}  // namespace

std::unique_ptr<Runner> make_resident_runner(const AnyChallenge& challenge, const SolverRequest& request) {
  return std::make_unique<ResidentRunner>(challenge, request);
}

}  // namespace seedjudge
