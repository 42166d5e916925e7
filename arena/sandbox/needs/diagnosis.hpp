#pragma once

#include <string>

#include "arena/sandbox/sandbox.hpp"

namespace seedjudge::sandbox {

/// What probably kept a solver from answering, where its own complaint would mislead or it made none. Each cause
/// starts with "; ", to go on from the ending's `failure`. The command still has its placeholders.
std::string likely_causes(const std::string& command, const Task& task, const Ending& ending);

}  // namespace seedjudge::sandbox
