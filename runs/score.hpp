#pragma once

#include <algorithm>

#include "challenges/challenge.hpp"

namespace seedjudge::runs {

/// Shorter times are rounded up to this, so that one time near zero cannot dominate a mean.
inline constexpr Seconds scored_time_floor{1e-4};

/// One figure for a set of instances, where higher is better. It is the mean of the instances' points. No valid result
/// has fewer points than a failure, so failing never raises a score.
///  - Where quality ranks, the points are the quality, and a failure gets the lowest quality that there can be.
///  - Where time ranks, they are the solves per second, and a failure gets 0.
class Score {
 public:
  Score(Ranking ranking, std::int64_t lowest_quality) : ranking_{ranking}, lowest_quality_{lowest_quality} {}

  void add_valid(std::int64_t quality, Seconds time) {
    add(ranking_ == Ranking::time ? 1 / std::max(time, scored_time_floor).count()
                                  : static_cast<long double>(std::max(quality, lowest_quality_)));
  }
  void add_failure() { add(ranking_ == Ranking::time ? 0 : static_cast<long double>(lowest_quality_)); }

  [[nodiscard]] std::uint64_t instances() const { return instances_; }
  /// It needs one instance at least.
  [[nodiscard]] double value() const { return static_cast<double>(points_ / instances_); }

 private:
  void add(long double points) {
    points_ += points;
    ++instances_;
  }

  Ranking ranking_;
  std::int64_t lowest_quality_;
  long double points_ = 0;
  std::uint64_t instances_ = 0;
};

/// On a user's own files, only the range of its type bounds the quality.
inline std::int64_t lowest_quality_of(const ChallengeInfo& info, bool is_generated) {
  return is_generated ? info.lowest_seeded_quality : INT64_MIN;
}

}  // namespace seedjudge::runs
