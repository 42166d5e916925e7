#pragma once

#include "contest/store/attempts.hpp"

// What the attempts under way get for a time in which the server could not take their work. An attempt that is
// "excused" is annulled, not abandoned, if it misses its deadline.
namespace seedjudge::contest {

/// After an outage this long, a seed has been out for too long to go on with it.
inline constexpr std::chrono::hours long_outage{1};

void make_up_for_outage(Database& database, const ContestRules& rules, Instant from, Instant to);
/// The entrant was first turned away at `from`, and will have come back by `to`.
void make_up_for_turning_away(Database& database, std::int64_t entrant, Instant from, Instant to);
void move_with_the_clock(Database& database, Duration step);

/// The times that count for an attempt's timed solves, by nonce, once all have stopped.
///
/// An entrant may have worked through an outage or waited for its end, so such a timed solve's true time lies anywhere
/// between its length without the outage and with it. It counts as the median of the undisturbed timed solves, as far
/// as those bounds allow. There are no times if most timed solves were disturbed.
std::optional<std::vector<Duration>> solve_times(Database& database, std::int64_t attempt);

}  // namespace seedjudge::contest
