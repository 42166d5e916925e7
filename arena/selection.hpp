#pragma once

#include <optional>
#include <string>

#include "solvers/solver.hpp"

// Choosing where a job runs and with which solver.
namespace seedjudge {

/// The device that was demanded, or else the GPU if there is one. Starts the GPU unless the CPU is demanded, so call
/// it after checking the input and before starting a clock. Throws MachineError if a demanded GPU is not there.
Device choose_device(std::optional<Device> demanded);

struct SolverRequest {
  std::optional<std::string> name;  ///< If absent, the best for the device.
  Settings settings;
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
