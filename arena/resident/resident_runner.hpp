#pragma once

#include "arena/runner.hpp"

namespace seedjudge {

/// `make_runner` for a folder whose entry is a library or a function. It starts no process.
std::unique_ptr<Runner> make_resident_runner(const AnyChallenge& challenge, const SolverRequest& request);

}  // namespace seedjudge
