#include "arena/device_choice.hpp"

#include <atomic>

#include "common/system/machine.hpp"
#include "common/system/persistent_thread.hpp"
#include "solvers/estimates.hpp"

namespace seedjudge {
namespace {

std::atomic<void (*)(std::string_view)> unusable_gpu_listener = nullptr;

}  // namespace

void warn_of_unusable_gpu_through(void (*warn)(std::string_view)) { unusable_gpu_listener = warn; }

Device choose_device(std::optional<Device> demanded) {
  if (demanded == Device::cpu) return Device::cpu;
  const auto why = why_no_gpu();
  if (why && demanded) throw MachineError{ErrorCode::no_gpu, "a GPU was asked for, but none can be used: " + *why};
  if (!why) return Device::gpu;
  if (const auto warn = unusable_gpu_listener.exchange(nullptr); warn != nullptr && has_visible_gpu())
    warn("working on the CPU, as the GPU cannot be used: " + *why);
  return Device::cpu;
}

bool wants_gpu_to_generate(const InstanceSource& source, unsigned threads) {
  const auto& estimate = estimates_of(source.request().challenge.name()).generating;
  return source.is_generated() && (!estimate || estimate(source.request().track).is_worth_a_gpu(threads));
}

EarlyGpuStart::EarlyGpuStart(const InstanceSource& source) {
  constexpr double least_bytes = 4 << 20;
  if (source.input_bytes() >= least_bytes) started_ = run_on_persistent_thread([] { why_no_gpu(); });
}

// The program must not exit while the driver is starting.
EarlyGpuStart::~EarlyGpuStart() {
  if (started_.valid()) started_.wait();
}

}  // namespace seedjudge
