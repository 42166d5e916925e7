#pragma once

#include <deque>
#include <functional>
#include <span>
#include <string>
#include <vector>

#include "challenges/challenge.hpp"
#include "common/system/subprocess.hpp"

// Each GPU gets a process that sees no other, so no solver needs to know that there are several. Such a GPU worker is
// started with the same `command` as its parent, and a variable tells it which slice of the run is its own.
namespace seedjudge::runs {

/// It holds a worker's slice as "INDEX/COUNT", or asks the worker to count the GPUs.
inline constexpr const char* gpu_worker_variable = "SEEDJUDGE_GPU_WORKER";
inline constexpr const char* visible_gpus_variable = "CUDA_VISIBLE_DEVICES";

/// The GPUs as CUDA_VISIBLE_DEVICES names them. If there may be several, a GPU worker counts them, because this process
/// could no longer choose among them once it had asked the driver.
std::vector<std::string> usable_gpus(const std::vector<std::string>& command);

/// The GPU workers of this process. They die with it.
class GpuWorkers {
 public:
  /// The first GPU is left to this process. Each other one gets a worker.
  GpuWorkers(std::span<const std::string> gpus, const std::vector<std::string>& command);

  /// The number of work items that they ran. Once all have ended, it throws what the first that failed threw.
  std::uint64_t wait();

  /// One worker, which answers with a number or an error.
  class Worker {
   public:
    Worker(const std::vector<std::string>& command, std::string name, const Variables& variables);
    std::uint64_t await_answer();

   private:
    std::string name_;
    Ends answer_ = make_pipe();
    Subprocess process_;
  };

 private:
  std::deque<Worker> workers_;
};

bool is_gpu_worker();

/// The whole life of a GPU worker. One that is to count the GPUs does so at once. Any other runs the command, which
/// must call `end_gpu_worker`. What it throws goes to the parent.
[[noreturn]] void serve_as_gpu_worker(const std::function<void()>& command);
Shard gpu_worker_slice();
/// Ends the process, and tells the parent how many work items it ran.
[[noreturn]] void end_gpu_worker(std::uint64_t answer);

}  // namespace seedjudge::runs
