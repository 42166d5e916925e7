#include "arena/plan.hpp"

#include "arena/device_choice.hpp"
#include "arena/external/external.hpp"
#include "arena/folder/cache.hpp"
#include "arena/output_guard.hpp"
#include "solvers/estimates.hpp"
#include "verifier/recount.hpp"

namespace seedjudge {

Plan::Plan(Request request, std::optional<Device> demanded)
    : request_{std::move(request)}, source_{request_.instance}, demanded_{demanded} {
  std::vector<std::filesystem::path>& hidden = request_.solver.isolation.hidden;
  hidden.insert(hidden.end(), request_.private_paths.begin(), request_.private_paths.end());
  if (request_.output) hidden.push_back(*request_.output);
  if (const auto& own = challenge().info().folder) {
    // The cache has copies of the challenge's folder.
    hidden.insert(hidden.end(), {own->path, folder::cache_folder()});
    if (!request_.solver.name && !request_.solver.command)
      request_.solver.name = default_solver_of(challenge(), Device::cpu);
  }
  if (SolverRequest& solver = request_.solver; solver.name && names_folder(*solver.name) && !solver.folder) {
    check_files(source_.files(), request_.output);  // A build may take minutes.
    open_solver_folder(solver, challenge().name(), demanded);
  }

  const auto runner_on = [this](Device offered) { return make_runner(challenge(), request_.solver, offered); };
  const bool device_is_open = !demanded && !request_.solver.name;
  try {
    runner_ = runner_on(demanded.value_or(Device::gpu));
  } catch (const InputError&) {
    if (!device_is_open) throw;
    runner_ = runner_on(Device::cpu);  // The settings may be those of the CPU's solver.
  }
  try {
    if (device_is_open && runner_->info().device == Device::gpu) cpu_runner_ = runner_on(Device::cpu);
  } catch (const InputError&) {
    cpu_refusal_ = std::current_exception();
  }
  check_files(input_files(), request_.output);
}

std::vector<std::filesystem::path> Plan::input_files() const {
  std::vector<std::filesystem::path> files = source_.files();
  for (std::filesystem::path& file : files_named_in(runner_->settings(), runner_->info().settings))
    files.push_back(std::move(file));
  return files;
}

bool Plan::size_decides_device() const {
  return cpu_runner_ && !runner_->is_external() && estimates_of(challenge().name()).solving;
}

bool Plan::expects_gpu(unsigned threads) const {
  if (!size_decides_device()) return runner_->info().device == Device::gpu;
  return estimates_of(challenge().name()).solving_files(source_.input_bytes()).is_worth_a_gpu(threads);
}

const std::shared_ptr<Runner>& Plan::start(bool wants_gpu) const {
  if (!cpu_runner_ && !cpu_refusal_) {
    choose_device(demanded_ == Device::gpu ? Device::gpu : runner_->info().device);
    return runner_;
  }
  if (wants_gpu && choose_device(std::nullopt) == Device::gpu) return runner_;
  if (cpu_refusal_) std::rethrow_exception(cpu_refusal_);
  return cpu_runner_;
}

Device Plan::settle_device() {
  runner_ = start(/*wants_gpu=*/true);
  cpu_runner_ = nullptr;
  cpu_refusal_ = nullptr;
  runner_->try_loading();
  return runner_->info().device;
}

Runner& Plan::runner_for(const AnyInstance& instance, Device made_on, unsigned threads) const {
  // A GPU that has made the instance is running already.
  return *start(made_on == Device::gpu || !size_decides_device() ||
                estimates_of(challenge().name()).solving(instance).is_worth_a_gpu(threads));
}

Recount Plan::recount_for(const AnyInstance& instance, Recount chosen, std::uint64_t answers) const {
  return runner_->is_external() ? resolve_recount(chosen, challenge(), instance, answers) : chosen.or_self_check();
}

}  // namespace seedjudge
