#pragma once

#include <optional>
#include <string>

#include "arena/sandbox/limits.hpp"
#include "solvers/solver.hpp"

// Choosing where a job runs and with which solver.
namespace seedjudge {

/// The device that was demanded, or else the GPU if there is one. Starts the GPU unless the CPU is demanded, so call
/// it after checking the input and before starting a clock. Throws MachineError if a demanded GPU is not there.
Device choose_device(std::optional<Device> demanded);

/// Names who is told, once, that `choose_device` passed over a GPU which is there but cannot be used.
void warn_of_unusable_gpu_through(void (*warn)(std::string_view message));

/// Who solves, and under what limits.
struct SolverRequest {
  std::optional<std::string> name;  ///< If absent, the best for the device.
  Settings settings;
  std::optional<std::string> command;  ///< An external solver's shell command, in place of `name` and `settings`.
  bool binary_files = false;           ///< It gets the instance in the challenge's binary format.
  Limits limits;
  Isolation isolation;
};

struct SolverChoice {
  const Solver* solver = nullptr;
  Settings settings;  ///< Checked, with the defaults filled in.
};

/// The solver that would run on `device`. Throws InputError for an unknown name or setting. Leaves the GPU alone.
SolverChoice choose_solver(std::string_view challenge, const SolverRequest& request, Device device);

/// The same for a device that may not be known yet, so that a bad request fails before the GPU is started.
SolverChoice foresee_solver(std::string_view challenge, const SolverRequest& request, std::optional<Device> demanded);

}  // namespace seedjudge
