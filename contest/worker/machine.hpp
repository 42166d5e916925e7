#pragma once

#include <filesystem>
#include <functional>
#include <optional>
#include <string>
#include <vector>

#include "common/files/descriptor.hpp"
#include "common/gpu/device.hpp"

// The machine that a worker shares with other workers, and what entries may see of it.
namespace seedjudge::contest {

struct WorkerMachine {
  std::string hardware;
  std::optional<std::string> gpu;  ///< The UUID of the GPU that this worker uses.
  /// The device files of the other GPUs, on which other workers may be timing.
  std::vector<std::filesystem::path> other_gpus;
};

/// It starts the GPU, unless the CPU is demanded.
WorkerMachine survey_machine(std::optional<Device> demanded, unsigned threads);

/// This program, and every other copy of seedjudge that a sandbox would show among the system's files and the
/// compilers': programs, libraries, headers and Python packages.
std::vector<std::filesystem::path> copies_of_seedjudge();

/// A job's turn on the machine, among the workers of all users. A GPU has one job at a time, and a job that is timed on
/// the CPU has the whole machine.
class MachineTurn {
 public:
  /// Calls `while_waiting` again and again until it has the turn. That may throw.
  MachineTurn(const std::optional<std::string>& gpu, bool is_timed_on_cpu, const std::function<void()>& while_waiting);

 private:
  std::vector<Descriptor> locks_;
};

}  // namespace seedjudge::contest
