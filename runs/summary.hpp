#pragma once

#include <map>

#include "runs/store/stored_run.hpp"

namespace seedjudge::runs {

struct Spread {
  double mean = 0;
  double median = 0;
  double least = 0;
  double most = 0;
};

/// A run's folder at a glance.
struct RunSummary {
  std::filesystem::path path;
  Job job;
  std::optional<Manifest> seal;
  std::uint64_t finished = 0;
  std::string missing;                            ///< As `missing_units` words it, if any are.
  std::map<std::string, std::uint64_t> failures;  ///< How many, by the rejection's code.
  std::string first_failure;
  std::uint64_t time_limited = 0;
  std::uint64_t sampled = 0;      ///< Verdicts that rest on a sample, of nonces or of a sealed whole.
  std::uint64_t hash_only = 0;    ///< Valid solutions that are not stored.
  std::optional<Spread> quality;  ///< Of the valid solutions.
  std::optional<Spread> solve_seconds;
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

RunSummary summarise(const StoredRun& receipt);

/// These name facts as `nested_json` takes them.
void add_group(Facts& facts, std::string_view name, const Facts& group);
Facts facts_of(const Job& job);
Facts facts_of(const RunSummary& summary);
/// "run", "root" and the like: what a sealed run adds to the report on its instance.
Facts manifest_facts(const RunSummary& summary);

}  // namespace seedjudge::runs
