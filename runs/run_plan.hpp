#pragma once

#include <map>

#include "arena/pipeline.hpp"
#include "runs/identity/solver_files.hpp"
#include "runs/store/job.hpp"
#include "runs/store/manifest.hpp"
#include "runs/store/record.hpp"

namespace seedjudge::runs {

/// A run keeps so much of the end of each stream that a solver prints to.
inline constexpr std::size_t kept_log_bytes = 16 << 10;

struct RunOptions {
  std::filesystem::path folder;
  std::vector<Shard> cuts;  ///< This process's share, as `share_of` reads them. None is all.
  std::optional<SigningKey> key;
  bool repair = false;  ///< Damaged records are dropped and done again, where otherwise they are an error.
  /// A batch that differs at most in its range of nonces. Its stored solutions are verified and copied.
  std::optional<std::filesystem::path> reused;
  /// Waits for the processes that this one started, and gives the number of units they ran.
  std::function<std::uint64_t()> await_others;
  bool concludes = true;  ///< False in such a process.
};

/// A plan whose results go into a run directory, with what that directory says of it.
class RunPlan {
 public:
  /// It leaves the GPU alone. The run's directories are hidden from the solver.
  RunPlan(Request request, const RunOptions& options, std::optional<Device> demanded);

  /// Settles the device, and gives the job as the run directory states it. If the directory has the same job, written
  /// when there were fewer defaults, it is that one. Call it before any of the functions below but `plan`.
  [[nodiscard]] Job settle(JobKind kind, const NonceList& units);

  [[nodiscard]] const Plan& plan() const { return plan_; }
  /// The solution's file. The plan only hides it, as it may lie in a directory that is not there yet.
  [[nodiscard]] const std::optional<std::filesystem::path>& output() const { return output_; }
  /// Throws InputError if that file cannot be written, or would replace what the run uses or keeps.
  void check_output_file() const;
  /// Where each of the job's files comes from, by its name.
  [[nodiscard]] const std::map<std::string, std::filesystem::path>& originals() const { return originals_; }
  /// For a solver that has `threads`, and runs `at_once` times side by side.
  [[nodiscard]] Facts machine(unsigned threads, unsigned at_once) const;

  /// `seedjudge::execute`, but it throws InputError if the solver's files have changed since the run began.
  [[nodiscard]] Result execute(const WorkItem& item, const Resources& resources) const;

 private:
  std::filesystem::path folder_;
  std::optional<std::filesystem::path> output_;
  Plan plan_;
  SolverFiles solver_files_;
  std::map<std::string, std::filesystem::path> originals_;
};

/// What a run stores of a result. A result that was not judged gives a record without a verdict.
Record record_of(const Result& result, std::uint64_t unit, Facts machine);

/// Where the solver ran, by a record's `machine`.
Device device_in(const Facts& machine);

/// Takes the GPU out of a record's `machine` if the solver handed its instance to the CPU.
void note_device(Facts& machine, Device used);

}  // namespace seedjudge::runs
