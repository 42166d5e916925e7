#pragma once

#include <sys/types.h>

#include <functional>
#include <span>
#include <string>
#include <vector>

#include "common/files/descriptor.hpp"

// Each GPU gets a process that sees no other, so no solver needs to know that there are several.
namespace seedjudge::runs {

/// As CUDA_VISIBLE_DEVICES names them. It leaves CUDA unstarted in this process.
std::vector<std::string> usable_gpus();
/// Call it before CUDA starts.
void see_only_gpu(const std::string& gpu);

/// Processes that work beside this one, and die with it. Start them before CUDA or any thread.
class GpuWorkers {
 public:
  /// This process takes the first GPU. For each other one, a new process runs work(its index), which gives a count.
  GpuWorkers(std::span<const std::string> gpus, const std::function<std::uint64_t(std::size_t)>& work);
  GpuWorkers(const GpuWorkers&) = delete;
  GpuWorkers& operator=(const GpuWorkers&) = delete;
  ~GpuWorkers();

  /// The sum of the counts. Once all have ended, throws what the first that failed threw.
  std::uint64_t wait();

 private:
  struct Worker {
    std::string gpu;
    pid_t process;
    Descriptor answer;
  };
  std::vector<Worker> workers_;
};

}  // namespace seedjudge::runs
