#pragma once

#include <mutex>

#include "runs/progress.hpp"
#include "runs/run_plan.hpp"
#include "runs/store/writer.hpp"

// What batches and long jobs share: the journal, resuming, the division of work, progress and the seal.
namespace seedjudge::runs {

/// One process's part in a run.
class RunFolder {
 public:
  /// Claims the folder, waits for any process that has the same share, and finds what is left of it. `work` is each
  /// unit's relative cost. Throws InputError for another job's folder, and FormatError for a damaged one.
  RunFolder(const RunOptions& options, const RunPlan& run, Job job, std::vector<double> work,
            const Resources& resources);

  [[nodiscard]] const Job& job() const { return job_; }
  /// How many units this process has, finished or not.
  [[nodiscard]] std::size_t share_size() const { return share_size_; }
  /// The numbers of those that are left.
  [[nodiscard]] const std::vector<std::uint64_t>& pending() const { return pending_; }

  /// Runs `work`, which calls `add` for each pending unit. If it finds the job bad before anything has been recorded,
  /// the folder is left free for a corrected one.
  void fill(const std::function<void()>& work);
  /// From any thread. An empty `solution_file` keeps only the hash.
  void add(Record record, const std::filesystem::path& solution_file);
  void add_rejected(Record record, std::string_view answer);

  /// The units that this process and those it started have run.
  [[nodiscard]] std::uint64_t ran() const { return ran_; }
  /// Calls `conclude` on the folder as it now stands, while no other process does.
  void conclude(const std::function<void(const StoredRun&)>& conclude) const;
  /// Signs the seal if there is a key, and writes it. Results that this process has not verified are verified before
  /// they are signed, and those of its own share before they are sealed. A false one is an InputError.
  [[nodiscard]] Manifest seal(const StoredRun& receipt, Manifest seal) const;

 private:
  /// Gives how many of the finished units are failures.
  std::uint64_t find_pending();
  /// Takes the pending units that `donor` has, and gives how many of those are failures.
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
  std::optional<FolderLock> share_lock_;
  std::optional<JournalWriter> journal_;
  std::size_t share_size_ = 0;
  std::vector<std::uint64_t> pending_;
  std::vector<bool> is_verified_;  ///< By this process, for each unit from the first.

  std::mutex mutex_;
  Stopwatch stopwatch_;
  std::uint64_t ran_ = 0;
  double share_work_ = 0;
  double pending_work_ = 0;
  double work_done_ = 0;
};

}  // namespace seedjudge::runs
