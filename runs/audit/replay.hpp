#pragma once

#include "arena/plan.hpp"
#include "runs/audit/instances.hpp"

namespace seedjudge::runs {

/// The solver that an audit runs again, and the device that the auditor demands.
struct ReplayRequest {
  SolverRequest solver;
  std::optional<Device> device;
};

/// Chooses the solver for a replay: the one that `chosen` names, or else the run's own, by default under the recorded
/// limits. A command or folder that only the run names is never started, because anyone may have written the run: the
/// auditor must give it in `chosen`.
ReplayRequest replay_request(const StoredRun& run, SolverRequest chosen, std::optional<Device> demanded);

/// Solves the work items of a stored run again.
class Replay {
 public:
  /// Starts the GPU, if the solver uses it.
  Replay(const StoredRun& run, const Instances& instances, const ReplayRequest& request);

  [[nodiscard]] const Plan& plan() const { return plan_; }
  /// `instance` is that of the nonce, or the shard, and `whole` describes the first. Gives nothing if the solver finds
  /// no solution.
  [[nodiscard]] std::optional<AnySolution> solve(std::uint64_t unit, const AnyInstance& instance,
                                                 const Description& whole, const Context& context) const;

  /// Says so if the solver is a folder, and not the one that the run records.
  [[nodiscard]] std::optional<std::string> other_solver() const;

 private:
  const Job& job_;
  Plan plan_;
  JobCache shards_cache_;
};

}  // namespace seedjudge::runs
