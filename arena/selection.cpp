#include "arena/selection.hpp"

#include <atomic>

#include "common/error.hpp"
#include "common/system/machine.hpp"
#include "common/text/format.hpp"

namespace seedjudge {
namespace {

std::atomic<void (*)(std::string_view)> unusable_gpu_listener = nullptr;

}  // namespace

void warn_of_unusable_gpu_through(void (*warn)(std::string_view)) { unusable_gpu_listener = warn; }

Device choose_device(std::optional<Device> demanded) {
  if (demanded == Device::cpu) return Device::cpu;
  const auto why = why_no_gpu();
  if (why && demanded) throw MachineError{formatted("a GPU was asked for, but none can be used: {}", *why)};
  if (!why) return Device::gpu;
  if (const auto warn = unusable_gpu_listener.exchange(nullptr); warn != nullptr && has_visible_gpu())
    warn(formatted("working on the CPU, as the GPU cannot be used: {}", *why));
  return Device::cpu;
}

SolverChoice choose_solver(std::string_view challenge, const SolverRequest& request, Device device) {
  const Solver& solver = request.name ? find_solver(challenge, *request.name) : best_solver(challenge, device);
  if (solver.info.device == Device::gpu && device == Device::cpu)
    throw InputError{formatted("the solver {} runs on the GPU, so it does not go with --device cpu", solver.info.name)};
  return {&solver, request.settings.completed(solver.info.settings, formatted("{} setting", solver.info.name))};
}

SolverChoice foresee_solver(std::string_view challenge, const SolverRequest& request, std::optional<Device> demanded) {
  if (demanded) return choose_solver(challenge, request, *demanded);
  try {
    return choose_solver(challenge, request, Device::gpu);
  } catch (const InputError&) {
    if (request.name) throw;
    return choose_solver(challenge, request, Device::cpu);
  }
}

}  // namespace seedjudge
