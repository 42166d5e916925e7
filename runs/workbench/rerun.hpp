#pragma once

#include "arena/pipeline.hpp"
#include "common/report/document.hpp"
#include "runs/store/stored_run.hpp"

namespace seedjudge::runs {

struct RerunRequest {
  std::uint64_t nonce = 0;
  /// As in an audit, the solver that a run names is started only if it is a part of this program.
  SolverRequest solver;
  std::string under;  ///< The start of a command line, such as "gdb --args", to which an external solver's is added.
  std::optional<std::filesystem::path> output;  ///< Where to write the answer, be it valid or not.
};

struct Rerun {
  Result result;
  std::optional<bool> repeats;  ///< Whether the solution is the recorded one, if the run has a record of this nonce.
};

/// Solves one nonce of a run again, with its instance, seed and settings. An external solver runs outside the sandbox,
/// with the terminal and without limits. The run does not change. Throws InputError.
Rerun rerun(const StoredRun& run, const RerunRequest& request, const Resources& resources);

report::Document report_of(const Rerun& rerun);

}  // namespace seedjudge::runs
