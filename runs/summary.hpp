#pragma once

#include <map>

#include "common/report/document.hpp"
#include "common/report/statistics.hpp"
#include "runs/store/stored_run.hpp"

namespace seedjudge::runs {

/// A run's folder at a glance.
struct RunSummary {
  std::filesystem::path path;
  Job job;
  std::optional<Manifest> manifest;
  std::uint64_t finished = 0;
  std::optional<double> score;  ///< See `Score`. Only a run with a verdict on each of its instances has one.
  /// The units without a record, in the words of `missing_units`. Empty if there are none.
  std::string missing;
  std::map<std::string, std::uint64_t> failures;  ///< How many, by the rejection's code.
  std::string first_failure;
  std::uint64_t time_limited = 0;
  /// Verdicts that rest on a sample, whether on nonces or on a long job's merged solution.
  std::uint64_t sampled = 0;
  std::uint64_t hash_only = 0;                ///< Valid solutions that are not stored.
  std::optional<statistics::Spread> quality;  ///< Of the valid solutions.
  std::optional<statistics::Spread> solve_seconds;
  Facts machine;  ///< The machine of the last work item.

  /// The work that this invocation did itself.
  struct Effort {
    std::vector<Shard> slices;
    std::uint64_t ran = 0;
    Seconds wall{};
    std::optional<double> solver_busy;  ///< The fraction of `wall` in which this process's solvers ran.
  };
  std::optional<Effort> effort;

  [[nodiscard]] std::uint64_t failed() const;
  [[nodiscard]] bool rejected() const {
    return failed() > 0 || (manifest && manifest->whole && !manifest->whole->valid());
  }
};

RunSummary summarise(const StoredRun& run);
report::Document report_of(const RunSummary& summary);

/// "CHALLENGE TRACK, nonces 0..99".
std::string title_of(const Job& job);
/// The job's fields. JSON gets all of them, and the text report only the solver.
report::Fields fields_of(const Job& job);
/// The facts that a run adds to the report on its instance, such as "run" and "root".
Facts manifest_facts(const RunSummary& summary);

}  // namespace seedjudge::runs
