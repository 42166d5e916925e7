#pragma once

#include <future>

#include "arena/instance_source.hpp"
#include "arena/selection.hpp"

// Which steps of a job would take a GPU under `--device auto`. Asking leaves the GPU alone.
namespace seedjudge {

bool wants_gpu_to_generate(const InstanceSource& source, unsigned threads);

/// The solver must have been checked.
bool wants_gpu_to_solve(std::string_view challenge, const SolverRequest& solver, const AnyInstance& instance,
                        unsigned threads);
/// A guess at the same, before there is an instance.
bool expects_gpu_to_solve(const InstanceSource& source, const SolverRequest& solver, unsigned threads);

/// Starts the GPU while the source's files are read, and waits for that when it goes. Small files are not worth it:
/// they are read in a moment, and a bad one is then refused without the wait.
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
