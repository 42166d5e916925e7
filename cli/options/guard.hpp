#pragma once

#include "cli/options/command.hpp"

namespace seedjudge::cli {

/// Checks, before the command starts, that no output would overwrite another file that the arguments name. Throws
/// InputError.
void guard_outputs(const Command& command, const Arguments& arguments);

}  // namespace seedjudge::cli
