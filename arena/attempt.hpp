#pragma once

#include "arena/report.hpp"
#include "arena/selection.hpp"

// One solver's go at one instance, whether it is built in or a program from outside.
namespace seedjudge {

/// All that a solver may know. The track and facts of the description are how an external one learns the parameters.
struct Problem {
  const AnyChallenge& challenge;
  const AnyInstance& instance;
  const Description& description;
};

struct Attempt {
  SolverRun run;  ///< With the outcome, and the tails of what it printed.
  /// Not yet verified. There is one if the outcome is `answered`, and may be one after a time-out.
  std::optional<AnySolution> solution;
  Seconds seconds{};  ///< By the judge's clock.
  Device device = Device::cpu;
  std::optional<DeviceCost> resident;  ///< A built-in solver's own claim.

  /// Verifies the solution. Without one, it is a rejection whose code is the outcome's name.
  [[nodiscard]] Judgement judged_by(const Judge& judge, Timings& timings) const;
};

/// How far so many answers of a solver are recounted, unless the user has `chosen`: a built-in solver checks itself,
/// and an external one's answers are recounted in full. Throws InputError if that costs too much, so call it first.
Recount recount_for(const SolverRequest& solver, const Problem& problem, Recount chosen, std::uint64_t answers = 1);

/// Checks a request at no cost, before any work. Throws InputError, or MachineError if there can be no sandbox.
void check_solver(std::string_view challenge, const SolverRequest& solver, std::optional<Device> demanded);

/// Runs the solver. Several threads may call it at once.
///  - `context.device` is the best device on offer: it picks the default solver, and only with `gpu` does a sandbox
///    hold a GPU. A built-in solver works on the calling thread's current GPU.
///  - Whatever the solver does wrong is an outcome. Bad input and faults of the machine are thrown.
Attempt attempt(const SolverRequest& solver, const Problem& problem, const Seed& solver_seed, const Context& context,
                const JobCache& cache = {});

}  // namespace seedjudge
