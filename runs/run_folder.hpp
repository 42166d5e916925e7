#pragma once

#include <mutex>

#include "runs/progress.hpp"
#include "runs/run_plan.hpp"
#include "runs/store/writer.hpp"

// What batches and long jobs have in common: the journal, resuming, the division of work, progress and the manifest.
namespace seedjudge::runs {

/// One process's part in a run.
class RunFolder {
 public:
  /// Claims the run directory, waits for any other process that has the same slice, and finds the slice's unfinished
  /// items. `work` is each item's relative cost. Throws InputError if the directory holds another job, and FormatError
  /// if it is damaged.
  RunFolder(const RunOptions& options, const RunPlan& run, Job job, std::vector<double> work,
            const Resources& resources);

  [[nodiscard]] const Job& job() const { return job_; }
  /// The number of work items in this process's slice, finished or not.
  [[nodiscard]] std::size_t slice_size() const { return slice_size_; }
  /// The nonces or shards of the slice that are not finished.
  [[nodiscard]] const std::vector<std::uint64_t>& pending() const { return pending_; }

  /// Runs `work`, which calls `add` for each pending item. If it throws InputError before anything has been recorded,
  /// the job is removed, so that a corrected one can use the directory.
  void fill(const std::function<void()>& work);
  /// Any thread may call it. With an empty `solution_file`, only the solution's hash is kept.
  void add(Record record, const std::filesystem::path& solution_file);
  void add_rejected(Record record, std::string_view answer);

  /// The number of work items that this process and its children have run.
  [[nodiscard]] std::uint64_t ran() const { return ran_; }
  /// Calls `conclude` on the run as it now stands, under a lock that lets one process conclude at a time.
  void conclude(const std::function<void(const StoredRun&)>& conclude) const;
  /// Writes the manifest, signed if there is a key. Before signing, it verifies all results that this process has not
  /// verified. Without a key it verifies only those in its own slice. A false result is an InputError.
  [[nodiscard]] Manifest save_manifest(const StoredRun& stored_run, Manifest manifest) const;

 private:
  /// Fills `pending_`, and returns how many of the finished items are failures.
  std::uint64_t find_pending();
  /// Copies the pending items that `donor` has finished, and returns how many of those are failures.
  std::uint64_t take_from(const StoredRun& donor);
  [[nodiscard]] Context verifying() const;
  void count_finished(std::uint64_t unit);
  void show_progress() const;

  const RunOptions& options_;
  const Plan& plan_;
  Job job_;
  std::vector<double> work_;
  const Resources& resources_;
  Progress& progress_;
  std::optional<FolderLock> slice_lock_;
  std::optional<JournalWriter> journal_;
  std::size_t slice_size_ = 0;
  std::vector<std::uint64_t> pending_;
  std::vector<bool> is_verified_;  ///< For each item of the job, whether this process has verified it.

  std::mutex mutex_;
  Stopwatch stopwatch_;
  std::uint64_t ran_ = 0;
  double slice_work_ = 0;
  double pending_work_ = 0;
  double work_done_ = 0;
};

}  // namespace seedjudge::runs
