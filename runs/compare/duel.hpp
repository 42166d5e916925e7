#pragma once

#include <array>
#include <optional>
#include <string_view>

#include "common/report/statistics.hpp"

namespace seedjudge {

/// A result's merit is its quality, or minus the logarithm of its time, so higher is better. This is a failure's.
inline constexpr double failed_merit = -HUGE_VAL;

/// How much better the first merit is. Two failures are a tie.
inline double lead_of(double first, double second) { return first == second ? 0 : first - second; }

/// Two solvers on the same instances, seen from the first.
struct Duel {
  enum class Finding {
    better,
    ahead_but_fails_more,  ///< It wins more often, but has more failures.
    ahead_but_worse_mean,  ///< It wins more often, but loses by more than it wins.
    ahead_but_unfinished,  ///< It would be better, but has yet to face instances that the other has.
    alike,                 ///< Every instance is a tie, or the whole interval lies within the margin.
    too_early,
  };

  Finding finding = Finding::too_early;
  bool second_leads = false;  ///< The first four findings are about the second solver.
  std::size_t wins = 0;
  std::size_t ties = 0;
  std::size_t losses = 0;
  std::size_t first_failures = 0;
  std::size_t second_failures = 0;
  /// Over the instances that are no tie, if there are any. A failure loses by an infinite amount.
  std::optional<statistics::IntervalEstimate> median_lead;
  /// Over the `both_valid` instances, if there are any. It can deny a solver the win, but never grant it.
  std::optional<statistics::IntervalEstimate> mean_lead;
  std::size_t both_valid = 0;

  /// The same duel, seen from the second solver.
  [[nodiscard]] Duel reversed() const;
};

/// Stable, for scripts.
constexpr std::string_view name_of(Duel::Finding finding) {
  constexpr std::array names{
      "better", "ahead_but_fails_more", "ahead_but_worse_mean", "ahead_but_unfinished", "alike", "too_early"};
  return names[static_cast<std::size_t>(finding)];
}

/// A solver is better if the interval of its median lead lies above `margin`, it has no more failures than the other,
/// and, where neither has any, its mean is higher. Turning one of its results into a failure never helps it.
Duel duel_of(std::span<const double> first, std::span<const double> second, double confidence, double margin = 0);

}  // namespace seedjudge
