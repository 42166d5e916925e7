#pragma once

#include <deque>

#include "arena/bench/bench.hpp"
#include "runs/batch.hpp"
#include "runs/compare/comparison.hpp"

namespace seedjudge::runs {

/// A batch for each combination of some settings and track keys, each in a subfolder that is named after its values.
class SweepPlan {
 public:
  /// Plans every batch, so that a bad value is refused before any work. A key that the challenge's tracks have is a
  /// track key, and any other is a setting of the solver. It leaves the GPU alone.
  SweepPlan(const Request& request, std::span<const SweptKey> sweeps, const RunOptions& options,
            std::optional<Device> demanded);

  struct Batches {
    std::vector<Settings> values;  ///< Of each batch.
    std::vector<RunSummary> summaries;
    std::optional<Comparison> comparison;  ///< Once all batches are finished, if they have several solvers.
    std::uint64_t ran = 0;
  };

  [[nodiscard]] bool may_use_gpu() const;
  /// The options of the first batch, from which this process's slice of all of them is worked out.
  [[nodiscard]] const RunOptions& first_options() const { return batches_.front().options; }
  /// Runs that slice of each batch in turn.
  Batches run(const BatchOptions& batch, const RunOptions& slice, const Resources& resources);

 private:
  struct Batch {
    Batch(Settings swept, Request request, RunOptions own, std::optional<Device> demanded)
        : values{std::move(swept)}, options{std::move(own)}, plan{std::move(request), options, demanded} {}

    Settings values;
    RunOptions options;
    RunPlan plan;
  };

  std::deque<Batch> batches_;
};

/// A row for each batch, and then the ranking. The document refers to the outcome.
report::Document report_of(const SweepPlan::Batches& outcome);

}  // namespace seedjudge::runs
