#pragma once

#include <stdexcept>

// A wrong solution is a value (Verdict). These are for everything else, split by whose fault it is.
namespace seedjudge {

/// Bad usage or a bad instance: malformed, infeasible or past a stated limit. Exit status 2.
struct InputError : std::runtime_error {
  using runtime_error::runtime_error;
};

/// The solver ended without a solution. Exit status 1.
struct SolverError : std::runtime_error {
  using runtime_error::runtime_error;
};

/// No GPU when one was demanded, out of memory, disk full. Exit status 3.
struct MachineError : std::runtime_error {
  using runtime_error::runtime_error;
};

}  // namespace seedjudge
