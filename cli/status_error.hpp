#pragma once

#include <stdexcept>

#include "cli/command.hpp"

namespace seedjudge::cli {

/// An error of a command that copies another program's exit statuses.
struct StatusError : std::runtime_error {
  StatusError(ExitStatus exit_status, const std::string& message) : runtime_error{message}, status{exit_status} {}

  ExitStatus status;
};

}  // namespace seedjudge::cli
