#pragma once

#include <future>

#include "arena/instance_source.hpp"

// Choosing between the CPU and a GPU, which takes a while to start.
namespace seedjudge {

/// The device that was demanded, or else the GPU if there is one. It starts the GPU unless the CPU is demanded, so call
/// it after checking the input and before starting a clock. Throws MachineError if a demanded GPU cannot be used.
Device choose_device(std::optional<Device> demanded);

/// Names who is told, once, that `choose_device` passed over a GPU which is there but cannot be used.
void warn_of_unusable_gpu_through(void (*warn)(std::string_view message));

/// Whether generating one instance repays the start of a GPU. Asking leaves the GPU alone.
bool wants_gpu_to_generate(const InstanceSource& source, unsigned threads);

/// Starts the GPU while the source's files are read, and waits for that in its destructor. It does nothing for small
/// files, so that a bad one is refused without the wait.
class EarlyGpuStart {
 public:
  explicit EarlyGpuStart(const InstanceSource& source);
  ~EarlyGpuStart();
  EarlyGpuStart(const EarlyGpuStart&) = delete;
  EarlyGpuStart& operator=(const EarlyGpuStart&) = delete;

 private:
  std::future<void> started_;
};

}  // namespace seedjudge
