#pragma once

#include <cstddef>
#include <stdexcept>
#include <string>
#include <string_view>

#include "common/error_code.hpp"

// A wrong solution is a value (Verdict). These are for everything else, split by whose fault it is.
namespace seedjudge {

/// The base of all errors. Throw one of the kinds below.
struct Error : std::runtime_error {
  /// The message is shown as it is, so it names the file and line itself.
  Error(ErrorCode error_code, const std::string& message, std::string_view in_file = {}, std::size_t at_line = 0);
  /// Gives an earlier error a fuller message, and keeps its code, file and line.
  Error(const Error& cause, const std::string& message);

  ErrorCode code;
  std::string file;  ///< Empty if no single file is at fault.
  std::size_t line;  ///< From 1, or 0 if no single line is at fault.
};

/// Bad usage or a bad instance: malformed, infeasible or past a stated limit. Exit status 2.
struct InputError : Error {
  using Error::Error;
  explicit InputError(const std::string& message) : Error{ErrorCode::bad_input, message} {}
};

/// A file could be opened, but what it holds is malformed. The message names the file, the line and the cause.
struct FormatError : InputError {
  using InputError::InputError;
  explicit FormatError(const std::string& message) : InputError{ErrorCode::bad_format, message} {}
};

/// A FormatError whose message is "FILE, line LINE: CAUSE", or "FILE: CAUSE" if the line is 0.
FormatError format_error(ErrorCode code, std::string_view file, std::string_view cause, std::size_t line = 0);

/// The solver ended without a solution. Exit status 1.
struct SolverError : Error {
  using Error::Error;
  explicit SolverError(const std::string& message) : Error{ErrorCode::solver_failed, message} {}
};

/// No GPU when one was demanded, out of memory, disk full. Exit status 3.
struct MachineError : Error {
  using Error::Error;
  explicit MachineError(const std::string& message) : Error{ErrorCode::machine_fault, message} {}
};

/// Call this in a catch block. It throws the exception again as one of the kinds above: std::bad_alloc and any foreign
/// exception become a MachineError.
[[noreturn]] void rethrow_as_error();

/// Call this in a catch block of a child process. It encodes the exception's kind, code, place and message as bytes
/// from which `throw_encoded_error` throws the same error in the parent.
std::string encode_current_error();
[[noreturn]] void throw_encoded_error(std::string_view encoded);

}  // namespace seedjudge
