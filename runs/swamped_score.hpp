#pragma once

#include <optional>
#include <string>

#include "challenges/scoring.hpp"
#include "common/report/figures.hpp"

// A failure that counts as 2^63 swamps a score. Programs can still rank by it, but people are shown something else.
namespace seedjudge::runs {

inline bool failure_swamps_score(const Scoring& scoring) {
  return scoring.ranking == Ranking::quality && !scoring.worst;
}

/// What a table has in place of such a score.
inline std::string swamped_score_figure(const std::optional<double>& mean_of_valid) {
  return mean_of_valid ? pages::figure(*mean_of_valid) + " where valid" : "none";
}

}  // namespace seedjudge::runs
