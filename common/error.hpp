#pragma once

#include <cstddef>
#include <stdexcept>
#include <string>

// A wrong solution is a value (Verdict). These are for everything else, split by whose fault it is.
namespace seedjudge {

/// Bad usage or a bad instance: malformed, infeasible or past a stated limit. Exit status 2.
struct InputError : std::runtime_error {
  using runtime_error::runtime_error;
};

/// A file could be opened, but what it holds is malformed. The message names the file, the line and the cause.
struct FormatError : InputError {
  explicit FormatError(const std::string& message, std::size_t at_line = 0) : InputError{message}, line{at_line} {}

  std::size_t line;  ///< From 1, or 0 if no single line is at fault.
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
