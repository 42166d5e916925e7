#pragma once

#include <string>

#include "arena/sandbox/sandbox.hpp"

namespace seedjudge::sandbox {

/// Guesses why a solver gave no answer, in cases where its own error message is missing or misleading. Each cause
/// starts with "; ", so that it can be appended to `ending.failure`. `command` still has its placeholders.
std::string likely_causes(const std::string& command, const Task& task, const Ending& ending);

}  // namespace seedjudge::sandbox
