#pragma once

#include <functional>
#include <optional>
#include <string>
#include <string_view>
#include <utility>
#include <vector>

#include "challenges/challenge.hpp"
#include "common/system/clock.hpp"
#include "solvers/job_cache.hpp"

struct seedjudge_call;

namespace seedjudge {

/// All that a solver is told besides the instance.
struct SolveRequest {
  Context context;
  Settings settings;  ///< Checked against the solver's own list, with defaults filled in.
  Seed seed;          ///< For the solver's random choices. It does not reveal the instance's seed.
  std::optional<Seconds> time_limit;
  JobCache cache;
  std::function<void(AnySolution)> on_save;  ///< It is empty if nobody would look at saved answers.

  /// Hands over the best solution so far, for the plot of quality against time. Several threads may call it at once.
  template <class Solution>
  void save(const Solution& best) const {
    if (on_save) on_save(AnySolution::holding(best));
  }
};

/// A solver's answer. Nothing in it is trusted.
template <class Solution>
struct Solved {
  Solution solution;
  bool time_limited = false;           ///< The time limit affected the solution, so runs may differ.
  Facts notes;                         ///< Statistics that the solver reports about its run.
  std::optional<DeviceCost> resident;  ///< Device time and memory from `gpu::measure`, without transfers.
};

struct SolverInfo {
  std::string name;
  std::string summary;
  Device device = Device::cpu;
  int preference = 0;  ///< If the user names no solver, the one with the highest preference for the device runs.
  std::vector<SettingSpec> settings;
};

/// An optional second entry point of a GPU solver, which lets `bench` time it in the same way as a resident solver. The
/// instance and the answer stay in device memory, as seedjudge.h describes. It returns the solver's notes.
using SolveOnDevice = std::function<Facts(const seedjudge_call&, const Settings&)>;

/// A solver of any challenge. `solve` throws SolverError if it finds no solution.
struct Solver {
  std::string challenge;
  SolverInfo info;
  std::function<Solved<AnySolution>(const AnyInstance&, const SolveRequest&)> solve;
  SolveOnDevice solve_on_device;  ///< It may be empty.
};

void register_solver(Solver solver);
/// Returns the solvers of a challenge, sorted by name.
std::vector<const Solver*> solvers_of(std::string_view challenge);
/// Throws InputError with a suggestion if there is none of that name.
const Solver& find_solver(std::string_view challenge, std::string_view name);
/// The preferred solver for the device. A challenge with no GPU solver gets its preferred CPU solver.
const Solver& best_solver(std::string_view challenge, Device device);

/// A constant of this type at namespace scope adds a solver to the program.
template <Challenge C>
struct SolverRegistration {
  using Solve = std::function<Solved<typename C::Solution>(const typename C::Instance&, const SolveRequest&)>;

  SolverRegistration(SolverInfo info, Solve solve, SolveOnDevice solve_on_device = {}) {
    auto solve_any = [typed = std::move(solve)](const AnyInstance& instance, const SolveRequest& request) {
      auto solved = typed(instance.as<typename C::Instance>(), request);
      return Solved<AnySolution>{AnySolution::holding(std::move(solved.solution)), solved.time_limited,
                                 std::move(solved.notes), solved.resident};
    };
    register_solver({std::string{C::name}, std::move(info), std::move(solve_any), std::move(solve_on_device)});
  }
};

}  // namespace seedjudge
