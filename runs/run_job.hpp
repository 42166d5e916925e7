#pragma once

#include <map>

#include "arena/attempt.hpp"
#include "arena/jobs.hpp"
#include "runs/identity/solver_files.hpp"
#include "runs/store/job.hpp"
#include "runs/store/record.hpp"

namespace seedjudge::runs {

/// Whether the solver could take a GPU. It leaves the GPU alone.
bool may_use_gpu(const SolveJob& job, std::optional<Device> demanded);

/// A job that has passed the checks that cost nothing, with its solver and device settled.
class RunJob {
 public:
  /// Starts the GPU, if the solver uses it. `folder` is hidden from an external solver.
  RunJob(const SolveJob& job, const std::filesystem::path& folder, std::optional<Device> demanded);

  [[nodiscard]] const AnyChallenge& challenge() const { return source_.request().challenge; }
  [[nodiscard]] const InstanceSource& source() const { return source_; }
  [[nodiscard]] const SolverRequest& solver() const { return solver_; }
  [[nodiscard]] const SolverFiles& solver_files() const { return *solver_files_; }
  [[nodiscard]] Device device() const { return device_; }

  /// As a receipt states it. If the folder has the same job, written when there were fewer defaults, it is that one.
  [[nodiscard]] Job stated(JobKind kind, std::uint64_t first, std::uint64_t count) const;
  /// Where each of the stated job's files comes from, by its name.
  [[nodiscard]] const std::map<std::string, std::filesystem::path>& originals() const { return originals_; }
  /// For a solver that has `threads`, and runs `at_once` times side by side.
  [[nodiscard]] Facts machine(unsigned threads, unsigned at_once) const;
  /// Throws InputError if the file cannot be written, or would replace what the job uses or keeps.
  void require_fit_output(const std::filesystem::path& output) const;

 private:
  std::string keep(const std::filesystem::path& file);

  std::filesystem::path folder_;
  InstanceSource source_;
  SolverRequest solver_;
  std::optional<SolverFiles> solver_files_;
  Device device_ = Device::cpu;
  std::vector<SettingSpec> track_keys_;
  std::vector<SettingSpec> setting_keys_;
  Job stated_;
  std::map<std::string, std::filesystem::path> originals_;
};

/// The one that `solve` would give the same instance.
Seed solver_seed_of(const Job& job, std::uint64_t unit);

/// Where the solver ran, by a record's `machine`.
Device device_in(const Facts& machine);
/// Takes the GPU out of a record's `machine` if the solver handed its instance to the CPU.
void note_device(Facts& machine, Device used);

/// Adds all that an attempt tells, short of a verdict.
void add_attempt(Record& record, const Attempt& tried);

}  // namespace seedjudge::runs
