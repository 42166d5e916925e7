#pragma once

#include "cli/options/command.hpp"

namespace seedjudge::cli {

/// Holds each output that the arguments name against all else that they name, before the command starts. Throws
/// InputError.
void guard_outputs(const Command& command, const Arguments& arguments);

}  // namespace seedjudge::cli
