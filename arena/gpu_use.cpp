#include "arena/gpu_use.hpp"

#include <algorithm>

#include "common/system/persistent_thread.hpp"
#include "solvers/estimates.hpp"

namespace seedjudge {
namespace {

/// A pipe counts as empty.
double input_bytes(const InstanceSource& source) {
  double bytes = 0;
  for (const std::filesystem::path& file : source.request().inputs) {
    std::error_code error;
    if (const auto size = std::filesystem::file_size(file, error); !error) bytes += static_cast<double>(size);
  }
  return bytes;
}

/// Whether the solver takes a GPU, or nothing if that depends on the size of the job.
std::optional<bool> wants_gpu_at_any_size(std::string_view challenge, const SolverRequest& solver) {
  if (solver.command) return true;
  if (foresee_solver(challenge, solver, std::nullopt).solver->info.device == Device::cpu) return false;
  if (solver.name || !estimates_of(challenge).solving) return true;
  const auto& cpu_settings = best_solver(challenge, Device::cpu).info.settings;
  for (const auto& [key, value] : solver.settings.values())
    if (std::ranges::find(cpu_settings, key, &SettingSpec::key) == cpu_settings.end()) return true;
  return std::nullopt;
}

}  // namespace

bool wants_gpu_to_generate(const InstanceSource& source, unsigned threads) {
  const auto& estimate = estimates_of(source.request().challenge.name()).generating;
  return source.is_generated() && (!estimate || estimate(source.request().track).is_worth_a_gpu(threads));
}

bool wants_gpu_to_solve(std::string_view challenge, const SolverRequest& solver, const AnyInstance& instance,
                        unsigned threads) {
  const auto settled = wants_gpu_at_any_size(challenge, solver);
  return settled ? *settled : estimates_of(challenge).solving(instance).is_worth_a_gpu(threads);
}

bool expects_gpu_to_solve(const InstanceSource& source, const SolverRequest& solver, unsigned threads) {
  const std::string_view challenge = source.request().challenge.name();
  const auto settled = wants_gpu_at_any_size(challenge, solver);
  return settled ? *settled : estimates_of(challenge).solving_files(input_bytes(source)).is_worth_a_gpu(threads);
}

EarlyGpuStart::EarlyGpuStart(const InstanceSource& source) {
  constexpr double least_bytes = 4 << 20;
  if (input_bytes(source) >= least_bytes) started_ = run_on_persistent_thread([] { why_no_gpu(); });
}

// The program must not exit while the driver is starting.
EarlyGpuStart::~EarlyGpuStart() {
  if (started_.valid()) started_.wait();
}

}  // namespace seedjudge
