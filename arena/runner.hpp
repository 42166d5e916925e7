#pragma once

#include <memory>

#include "arena/request.hpp"
#include "arena/result.hpp"
#include "solvers/solver.hpp"

namespace seedjudge {

/// All that a solver may know. An external solver learns the parameters from the description's track and facts.
struct SolverInput {
  const AnyChallenge& challenge;
  const AnyInstance& instance;
  const Description& description;
  bool keeps_saves = false;  ///< Whether the answers that it saves on its way are wanted.
};

/// A solver of any kind that has been found and checked, with its settings, limits and device.
class Runner {
 public:
  virtual ~Runner() = default;

  [[nodiscard]] const SolverInfo& info() const { return info_; }
  /// They have been checked, and have the defaults filled in.
  [[nodiscard]] const Settings& settings() const { return settings_; }
  /// Whether the solver's code is no part of this program. Only such a solver reads `SolverInput::description`.
  [[nodiscard]] virtual bool is_external() const = 0;
  /// Where its arrays lie, if it stays loaded in a process of its own.
  [[nodiscard]] virtual std::optional<Device> resident_memory() const { return std::nullopt; }
  /// Throws InputError if the solver cannot be loaded or started at all, as `run` would.
  virtual void try_loading() {}
  /// Ends any such process, so that nothing of the solver is left on the machine. The next run starts another.
  virtual void release() {}

  /// Runs and times the solver on `info().device`. Several threads may call it at once. Whatever the solver does wrong
  /// is an outcome; bad input and faults of the machine are thrown.
  virtual SolverRun run(const SolverInput& problem, const Seed& seed, const Context& context,
                        const JobCache& cache) = 0;

 protected:
  Runner(SolverInfo info, Settings settings) : info_{std::move(info)}, settings_{std::move(settings)} {}

 private:
  SolverInfo info_;
  Settings settings_;
};

/// The solver that a request stands for, if `offered` is the best device on offer. It leaves the GPU alone. Throws
/// InputError for an unknown name or setting, and MachineError if the solver needs a sandbox and there can be none.
std::unique_ptr<Runner> make_runner(const AnyChallenge& challenge, const SolverRequest& request, Device offered);

/// The name of the solver that runs if none is named. Throws InputError if the challenge has none.
std::string default_solver_of(const AnyChallenge& challenge, Device offered);

}  // namespace seedjudge
