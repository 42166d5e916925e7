#pragma once

#include "arena/selection.hpp"
#include "runs/audit/audit.hpp"

namespace seedjudge::runs {

/// Runs the solver of a receipt again, or in its place the one that `chosen` names. A command that a receipt holds is
/// never run, as anyone may have written it: the auditor must give it in `chosen`.
Replay replay_of(const StoredRun& receipt, SolverRequest chosen, std::optional<Device> demanded);

}  // namespace seedjudge::runs
