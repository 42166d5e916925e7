#pragma once

#include <map>

#include "arena/pipeline.hpp"
#include "runs/identity/solver_files.hpp"
#include "runs/store/job.hpp"
#include "runs/store/manifest.hpp"
#include "runs/store/record.hpp"

namespace seedjudge::runs {

/// A run keeps this many bytes from the end of a solver's standard output and of its standard error.
inline constexpr std::size_t kept_log_bytes = 16 << 10;

struct RunOptions {
  std::filesystem::path folder;
  std::vector<Shard> slices;  ///< This process's slice, as `slice_of` takes it. Empty means the whole run.
  std::optional<SigningKey> key;
  bool repair = false;  ///< Drops damaged records and computes them again. Otherwise they are an error.
  /// A batch that differs at most in its range of nonces. Its stored solutions are verified and copied.
  std::optional<std::filesystem::path> reused;
  /// Waits for this process's children, and returns the number of work items that they ran.
  std::function<std::uint64_t()> await_others;
  bool concludes = true;  ///< Whether this process summarises the run and writes its manifest. Children do not.
};

/// A plan whose results go into a run directory, with the description of the job that is stored there.
class RunPlan {
 public:
  /// It does not start the GPU. The run's directories are hidden from the solver.
  RunPlan(Request request, const RunOptions& options, std::optional<Device> demanded);

  /// Chooses the device, and returns the job as the run directory stores it. If the directory holds the same job from a
  /// version with fewer defaults, that job is returned. Call it before any function below except `plan`.
  [[nodiscard]] Job settle(JobKind kind, const NonceList& units);

  [[nodiscard]] const Plan& plan() const { return plan_; }
  /// The solution's file. The inner plan hides it but does not check it, as its directory may not exist yet.
  [[nodiscard]] const std::optional<std::filesystem::path>& output() const { return output_; }
  /// Throws InputError if that file cannot be written, or would replace what the run uses or keeps.
  void check_output_file(Progress& progress) const;
  /// Where each of the job's files comes from, by its name.
  [[nodiscard]] const std::map<std::string, std::filesystem::path>& originals() const { return originals_; }
  /// The machine's facts for a record, where `at_once` solvers run side by side with `threads` threads each.
  [[nodiscard]] Facts machine(unsigned threads, unsigned at_once) const;

  /// `seedjudge::execute`, but it throws InputError if the solver's files have changed since the run began.
  [[nodiscard]] Result execute(const WorkItem& item, const Resources& resources) const;

 private:
  std::filesystem::path folder_;
  std::optional<std::filesystem::path> output_;
  Plan plan_;
  SolverFingerprint solver_files_;
  std::map<std::filesystem::path, KeptFile> inputs_;
  std::map<std::string, std::filesystem::path> originals_;
};

/// What a run stores of a result. A result that was not judged gives a record without a verdict.
Record record_of(const Result& result, std::uint64_t unit, Facts machine);

/// Where the solver ran, by a record's `machine`.
Device device_in(const Facts& machine);

/// Changes a record's `machine` to say CPU if a GPU solver fell back to the CPU for its instance.
void note_device(Facts& machine, Device used);

}  // namespace seedjudge::runs
