#pragma once

#include "arena/resident/solver_side.hpp"
#include "arena/runner.hpp"

// A solver that is linked into this program, in a process of its own. It is trusted as the program is, so it gets no
// sandbox, and its notes, warnings and errors reach the judge as remarks.
namespace seedjudge::resident {

/// The judge's side. `in_judge` is the same solver in the judge's own process, which takes any instance that cannot be
/// handed to another.
std::unique_ptr<Runner> make_hosted_runner(const AnyChallenge& challenge, const Solver& solver,
                                           const SolverRequest& request, std::unique_ptr<Runner> in_judge);

/// The side in the solver's process. A `memory_limit` of 0 means none.
[[noreturn]] void serve_linked(SolverSide& side, std::string_view challenge, std::string_view name,
                               std::uint64_t memory_limit);

}  // namespace seedjudge::resident
