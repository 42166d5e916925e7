#pragma once

#include "challenges/verdict.hpp"

namespace seedjudge::runs {

const char* program_version();

/// `build`: the start of the linker's hash of this program, which changes with a solver that is linked into it.
Fact build_fact();

}  // namespace seedjudge::runs
