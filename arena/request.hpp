#pragma once

#include <stop_token>

#include "arena/folder/solver_folder.hpp"
#include "arena/instance_source.hpp"
#include "arena/sandbox/limits.hpp"

// What a caller asks for. Nothing here has been checked yet: that is the work of `Plan`.
namespace seedjudge {

/// Where a linked solver runs.
enum class Placement {
  judge,        ///< In the judge's process, unless it has a memory limit.
  own_process,  ///< So that a crash or a hang costs only one instance.
  resident,     ///< The same, and it is warmed up and timed exactly as a resident solver is.
};

class Runner;

/// Who solves, and under what limits.
struct SolverRequest {
  /// If it has a slash, it is the path of a solver folder. If it is absent, the best solver for the device runs.
  std::optional<std::string> name;
  Settings settings;
  std::optional<std::string> command;  ///< An external solver's shell command, in place of `name` and `settings`.
  bool binary_files = false;           ///< An external solver gets the instance in the challenge's binary format.
  Limits limits;
  Isolation isolation;
  std::optional<SolverFolder> folder;  ///< The one that `name` stands for. A plan builds it, unless it is given.
  Placement placement = Placement::judge;
  /// Makes a solver that only the caller knows, such as a Python function. `name` is then just what reports call it.
  std::function<std::unique_ptr<Runner>(const SolverRequest&)> make_own;
};

struct Request {
  InstanceRequest instance;
  SolverRequest solver;
  std::optional<Seed> solver_seed;    ///< If it is absent, it follows from the instance's seed.
  std::optional<Seed> verifier_seed;  ///< Repeats an earlier randomised check.
  /// Where the solution is to be written. It may not replace an input, and no solver sees it.
  std::optional<std::filesystem::path> output;
  /// Other files and folders that no solver may see, such as a run's directory or a key.
  std::vector<std::filesystem::path> private_paths;
};

/// What the pipeline may use. Each step gets a `Context` that is made from it, once the step's device is chosen.
struct Resources {
  ThreadPool& threads;
  std::optional<Device> device;  ///< If it is absent, a GPU is used where there is one and it pays.
  Progress& progress = Progress::silent();
  Recount recount;
  std::stop_token stop;  ///< A stop request ends the work with `Cancelled` when it next reports progress.
};

/// Thrown once `Resources::stop` has been requested.
struct Cancelled : Error {
  Cancelled() : Error{ErrorCode::cancelled, "the work was cancelled"} {}
};

}  // namespace seedjudge
