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
  std::optional<Manifest> seal;
  std::uint64_t finished = 0;
  std::optional<double> score;  ///< See `Score`. Only a run with a verdict on each of its instances has one.
  std::string missing;          ///< As `missing_units` words it, if any are.
  std::map<std::string, std::uint64_t> failures;  ///< How many, by the rejection's code.
  std::string first_failure;
  std::uint64_t time_limited = 0;
  std::uint64_t sampled = 0;                  ///< Verdicts that rest on a sample, of nonces or of a sealed whole.
  std::uint64_t hash_only = 0;                ///< Valid solutions that are not stored.
  std::optional<statistics::Spread> quality;  ///< Of the valid solutions.
  std::optional<statistics::Spread> solve_seconds;
  Facts machine;  ///< Of the last unit.

  /// What the call that made this summary did itself.
  struct Effort {
    std::vector<Shard> cuts;
    std::uint64_t ran = 0;
    Seconds wall{};
    std::optional<double> solver_busy;  ///< The share of `wall` in which this process's solvers ran.
  };
  std::optional<Effort> effort;

  [[nodiscard]] std::uint64_t failed() const;
  [[nodiscard]] bool rejected() const { return failed() > 0 || (seal && seal->whole && !seal->whole->valid()); }
};

RunSummary summarise(const StoredRun& run);
report::Document report_of(const RunSummary& summary);

/// "CHALLENGE TRACK, nonces 0..99".
std::string title_of(const Job& job);
/// Programs get the whole job, and people its solver.
report::Fields fields_of(const Job& job);
/// "run", "root" and the like: what a sealed run adds to the report on its instance.
Facts manifest_facts(const RunSummary& summary);

}  // namespace seedjudge::runs
