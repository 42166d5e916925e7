#pragma once

#include <filesystem>

#include "arena/request.hpp"
#include "runs/compare/comparison.hpp"

namespace seedjudge {

struct ComparedRuns {
  std::string challenge;
  Scoring scoring;
  std::vector<ComparedRun> entrants;  ///< See `spanning_tracks`.
};

/// The paths, with each folder of runs, such as a sweep's, replaced by its runs in the order of their names.
std::vector<std::filesystem::path> with_sweeps_expanded(std::span<const std::filesystem::path> paths);

/// Reads run directories, their archives, the folders of sweeps, and the folders of `tig run`. It believes the verdicts
/// that a run records, but refuses a run that is damaged or differs from its manifest. A TIG folder records no
/// verdicts, so its solutions are verified. Throws InputError.
ComparedRuns read_entrants(std::span<const std::filesystem::path> named, const Resources& resources);

Comparison compare_runs(std::span<const std::filesystem::path> paths, double confidence, const Resources& resources);

}  // namespace seedjudge
