#include "arena/selection.hpp"

#include <atomic>

#include "common/error.hpp"
#include "common/machine.hpp"
#include "common/text.hpp"

namespace seedjudge {
namespace {

std::atomic<void (*)(std::string_view)> unusable_gpu_listener = nullptr;

}  // namespace

void warn_of_unusable_gpu_through(void (*warn)(std::string_view)) { unusable_gpu_listener = warn; }

Device choose_device(std::optional<Device> demanded) {
  if (demanded == Device::cpu) return Device::cpu;
  const auto why = why_no_gpu();
  if (why && demanded) throw MachineError{concat("a GPU was asked for, but none can be used: ", *why)};
  if (!why) return Device::gpu;
  if (const auto warn = unusable_gpu_listener.exchange(nullptr); warn != nullptr && has_visible_gpu())
    warn(concat("working on the CPU, as the GPU cannot be used: ", *why));
  return Device::cpu;
}

SolverChoice choose_solver(std::string_view challenge, const SolverRequest& request, Device device) {
  const Solver& solver = request.name ? find_solver(challenge, *request.name) : best_solver(challenge, device);
  if (solver.info.device == Device::gpu && device == Device::cpu)
    throw InputError{concat("the solver ", solver.info.name, " runs on the GPU, so it does not go with --device cpu")};
  return {&solver, request.settings.completed(solver.info.settings, concat(solver.info.name, " setting"))};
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
