#pragma once

#include <memory>

#include "arena/request.hpp"
#include "arena/result.hpp"
#include "solvers/solver.hpp"

namespace seedjudge {

/// All that a solver may know. An external solver learns the parameters from the description's track and facts.
struct Problem {
  const AnyChallenge& challenge;
  const AnyInstance& instance;
  const Description& description;
};

/// A solver of any kind that has been found and checked, with its settings, limits and device.
class Runner {
 public:
  virtual ~Runner() = default;

  [[nodiscard]] const SolverInfo& info() const { return info_; }
  /// They have been checked, and have the defaults filled in.
  [[nodiscard]] const Settings& settings() const { return settings_; }
  /// Whether the solver's code is no part of this program. Only such a solver reads `Problem::description`.
  [[nodiscard]] virtual bool is_external() const = 0;

  /// Runs and times the solver on `info().device`. Several threads may call it at once. Whatever the solver does wrong
  /// is an outcome; bad input and faults of the machine are thrown.
  virtual SolverRun run(const Problem& problem, const Seed& seed, const Context& context, const JobCache& cache) = 0;

 protected:
  Runner(SolverInfo info, Settings settings) : info_{std::move(info)}, settings_{std::move(settings)} {}

 private:
  SolverInfo info_;
  Settings settings_;
};

/// The solver that a request stands for, if `offered` is the best device on offer. It leaves the GPU alone. Throws
/// InputError for an unknown name or setting, and MachineError if the solver needs a sandbox and there can be none.
std::unique_ptr<Runner> make_runner(const AnyChallenge& challenge, const SolverRequest& request, Device offered);

}  // namespace seedjudge
