#pragma once

#include <deque>
#include <functional>
#include <map>
#include <string>

#include "arena/outcome.hpp"
#include "arena/sandbox/jit_cache.hpp"
#include "arena/sandbox/limits.hpp"
#include "arena/sandbox/obstacles.hpp"
#include "arena/save_history.hpp"
#include "common/files/descriptor.hpp"
#include "common/progress.hpp"

// Running a command that nobody trusts, under limits. It needs neither root nor control groups.
namespace seedjudge {

/// Why commands cannot be isolated on this machine, or nothing if they can. The first call tries it.
std::optional<std::string> why_no_sandbox();

namespace sandbox {

/// The same, with the remedy.
const std::optional<Obstacle>& obstacle();
/// Whether a sandbox can mount its own /proc. If not, it gets none at all, because the judge's would reveal the seed.
bool has_own_proc();

/// Where a sandbox shows the inputs, and the folder that takes its temporary files and its answer.
inline constexpr const char* input_folder = "/seedjudge/instance";
inline constexpr const char* scratch_folder = "/seedjudge/scratch";
/// Where a sandbox shows a solver folder.
inline constexpr const char* solver_folder = "/seedjudge/solver";

struct Task {
  std::string command;
  std::map<std::string, std::string> variables;
  /// A solver folder, in which the command starts. A sandbox shows all of it, read-only, as `solver_folder`, and does
  /// not search the command for other files that it may need.
  std::optional<std::filesystem::path> folder;
  bool builds_folder = false;  ///< If set, `solver_folder` is writable and starts empty, for the caller to fill.
  /// The files to show in `input_folder`. They are unlinked once the sandbox has mounted them, so a killed judge leaves
  /// none behind.
  std::vector<std::filesystem::path> inputs;
  std::filesystem::path answer;  ///< In `scratch_folder` or, without a sandbox, in a folder that the caller made.
  bool with_gpu = false;
  const JitCache* jit_cache = nullptr;  ///< A sandbox starts with a copy of it.
  bool keeps_jit_cache = false;         ///< Asks for the sandbox's final JIT cache in `Ending::jit_cache`.
  std::size_t tail_bytes = 2000;        ///< How many bytes from the end of each stream the `Ending` keeps.
  Limits limits;
  Isolation isolation;
  Progress* progress = &Progress::silent();  ///< If its heartbeat throws, the command is killed.
  bool keeps_history = false;  ///< Under a time limit, asks for the intermediate answers in `Ending::history`.
};

struct Ending {
  Outcome outcome = Outcome::answered;
  std::string failure;
  Seconds seconds{};  ///< From the command's start until all its processes are gone, or until its time is up.
  int status = 0;     ///< As a shell gives it.
  std::string stdout_tail;
  std::string stderr_tail;
  JitCache jit_cache;
  /// The answer or, after a time-out, the last few that were saved whole, newest first. Nothing can change them.
  std::deque<Descriptor> answers;
  SaveHistory<std::string> history;
};

/// Several threads may call it at once. Throws MachineError if the sandbox does not start.
Ending run(const Task& task);

}  // namespace sandbox
}  // namespace seedjudge
