#pragma once

#include <algorithm>

#include "challenges/challenge.hpp"

namespace seedjudge::runs {

/// Shorter times are rounded up to this, so that one time near zero cannot dominate a mean.
inline constexpr Seconds scored_time_floor{1e-4};

/// One figure for a set of instances: the mean of their points. No valid result has worse points than a failure, so
/// failing never improves a score.
///  - Where quality ranks, the points are the quality, and a failure gets the worst quality that there can be. So where
///    less quality is better, a lower score is too.
///  - Where time ranks, they are the solves per second, and a failure gets 0.
class Score {
 public:
  explicit Score(const Scoring& scoring)
      : ranking_{scoring.ranking},
        better_{scoring.better},
        worst_{scoring.worst.value_or(better_ == Better::more ? INT64_MIN : INT64_MAX)} {}

  void add_valid(Quality quality, Seconds time) {
    if (ranking_ == Ranking::time) return add(1 / std::max(time, scored_time_floor).count());
    add(points_of(better_ == Better::more ? std::max(quality, worst_) : std::min(quality, worst_)));
  }
  void add_failure() { add(ranking_ == Ranking::time ? 0 : points_of(worst_)); }

  [[nodiscard]] std::uint64_t instances() const { return instances_; }
  /// It needs one instance at least.
  [[nodiscard]] double value() const { return static_cast<double>(points_ / instances_); }

 private:
  static long double points_of(Quality quality) {
    return quality.is_whole() ? static_cast<long double>(std::int64_t{quality}) : quality.number();
  }

  void add(long double points) {
    points_ += points;
    ++instances_;
  }

  Ranking ranking_;
  Better better_;
  Quality worst_;
  long double points_ = 0;
  std::uint64_t instances_ = 0;
};

}  // namespace seedjudge::runs
