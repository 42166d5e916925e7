#pragma once

#include <filesystem>

#include "runs/compare/comparison.hpp"

namespace seedjudge {

struct CompareJob {
  std::vector<std::filesystem::path> runs;  ///< Folders or archives.
  double confidence = default_confidence;
  std::optional<std::filesystem::path> html;
  std::optional<std::filesystem::path> csv;
};

/// Reads the runs' receipts, compares them and writes the files. It believes the verdicts that they record, but
/// refuses a run that is damaged or differs from its seal. Throws InputError.
Comparison compare_runs(const CompareJob& job, Progress& progress);

}  // namespace seedjudge
