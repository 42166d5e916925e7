#pragma once

#include <deque>
#include <functional>
#include <map>
#include <string>

#include "arena/outcome.hpp"
#include "arena/sandbox/limits.hpp"
#include "common/descriptor.hpp"

// Running a command that nobody trusts, under limits. It needs neither root nor control groups.
namespace seedjudge {

/// Why commands cannot be isolated on this machine, or nothing if they can. The first call tries it.
std::optional<std::string> why_no_sandbox();

namespace sandbox {

/// Where a sandbox shows the inputs, and the folder that takes its temporary files and its answer.
inline constexpr const char* input_folder = "/seedjudge/instance";
inline constexpr const char* scratch_folder = "/seedjudge/scratch";

struct Task {
  std::string command;
  std::map<std::string, std::string> variables;
  /// Shown in `input_folder`. Their names are removed once the sandbox holds them, so a killed judge leaves none.
  std::vector<std::filesystem::path> inputs;
  std::filesystem::path answer;  ///< In `scratch_folder` or, without a sandbox, in a folder that the caller made.
  bool with_gpu = false;
  Limits limits;
  Isolation isolation;
};

struct Ending {
  Outcome outcome = Outcome::answered;
  std::string failure;
  Seconds seconds{};  ///< From the command's start until nothing of it is left, or until its time is up.
  std::string stderr_tail;
  /// The answer or, after a time-out, the last few that were saved whole, newest first. Nothing can change them.
  std::deque<Descriptor> answers;
};

/// Several threads may call it at once. Throws MachineError if the sandbox does not start.
Ending run(const Task& task);

}  // namespace sandbox
}  // namespace seedjudge
