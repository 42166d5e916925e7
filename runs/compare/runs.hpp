#pragma once

#include <filesystem>

#include "arena/request.hpp"
#include "runs/compare/comparison.hpp"

namespace seedjudge {

struct ComparedRuns {
  std::string challenge;
  Ranking ranking = Ranking::quality;
  std::vector<ComparedRun> entrants;  ///< See `spanning_tracks`.
};

/// Reads run directories, their archives, and the folders of `tig run`. It believes the verdicts that a run records,
/// but refuses a run that is damaged or differs from its manifest. A TIG folder records no verdicts, so its solutions
/// are verified. Throws InputError.
ComparedRuns read_entrants(std::span<const std::filesystem::path> paths, const Resources& resources);

Comparison compare_runs(std::span<const std::filesystem::path> paths, double confidence, const Resources& resources);

}  // namespace seedjudge
