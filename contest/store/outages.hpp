#pragma once

#include "contest/store/attempts.hpp"

// Compensates the running attempts for time in which the server could not accept their work. An "excused" attempt that
// misses its deadline is annulled, and so escapes the penalty of an abandoned one.
namespace seedjudge::contest {

/// An outage this long annuls an uncommitted attempt whose deadline falls within it, because the entrant has had the
/// seed for too long.
inline constexpr std::chrono::hours long_outage{1};

void make_up_for_outage(Database& database, const ContestRules& rules, Instant from, Instant to);
/// Compensates an entrant whose request first failed at `from`, and who will have retried by `to`.
void make_up_for_turning_away(Database& database, std::int64_t entrant, Instant from, Instant to);
void move_with_the_clock(Database& database, Duration step);

/// The times that count for an attempt's timed solves, by nonce, once all have stopped.
///
/// An entrant may have worked through an outage or waited for its end, so a disturbed solve's true time lies between
/// its length without the outage and its length with it. It counts as the median of the undisturbed solves, clamped to
/// those bounds. Returns nothing if most solves were disturbed.
std::optional<std::vector<Duration>> solve_times(Database& database, std::int64_t attempt);

}  // namespace seedjudge::contest
