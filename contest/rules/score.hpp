#pragma once

#include <optional>
#include <span>
#include <string>
#include <vector>

#include "contest/rules/rules.hpp"

// From attempts to standings. A value is higher for better: a quality, or minus a number of seconds.
namespace seedjudge::contest {

/// A confidence interval for the mean value of a solver over all instances.
struct Interval {
  double low;
  double high;
};

/// Student's interval for at least two values, widened for an entrant who has made `attempts` on the board: each end
/// may err with a chance of 0.05 / (attempts (attempts + 1)), which sums to 0.05 however long the entrant goes on.
///
/// Student's lower end can rise when the best values are spoilt, as the spread falls. This one is the highest that any
/// spoiling could give, so a better value never lowers it, and holding a solution back never pays.
Interval interval_of(std::vector<double> values, std::int64_t attempts);

/// As people see it: of qualities, or of seconds.
Interval shown(const Board& board, const Interval& interval);

/// What the ranking needs to know of an attempt.
struct ScoredAttempt {
  std::int64_t id = 0;
  std::string solver;
  std::int64_t first_nonce = 0;
  std::optional<Instant> time;  ///< When it ended, or on a fixed board when it arrived. Absent while it is under way.
  bool abandoned = false;
  /// One for each instance that counts. Absent where the solution is missing or rejected.
  std::vector<std::optional<double>> values;
  bool annulled = false;
};

/// The best solution that is known of one instance of a fixed board.
struct Best {
  std::int64_t nonce;
  double value;
  std::int64_t attempt;
};

/// An entrant's attempts under one solver name, or on a fixed board all of them.
struct Entry {
  std::int64_t id = 0;  ///< That of its first attempt.
  std::string entrant;
  std::string solver;
  std::int64_t attempts = 0;
  std::int64_t abandoned = 0;
  std::int64_t latest_attempt = 0;  ///< The last that changed its values.
  Instant since{};                  ///< When that was.
  std::vector<double> values;
  std::vector<Best> bests;  ///< On a fixed board, where the values come from, by nonce.
  double mean = 0;
  std::optional<Interval> interval;  ///< A fixed board has no luck, and so no interval.
  std::optional<double> score;       ///< Absent while too few instances count.
};

/// The entries of an entrant, best first, from all their attempts on the board in the order of registration.
std::vector<Entry> entries_of(const Board& board, const std::string& entrant, std::span<const ScoredAttempt> attempts);

/// The board's penalty score, once these attempts count too. Unless the organiser has set it, it stays under every
/// valid result: when one reaches the default, it sinks by powers of ten to twice the worst or below.
std::int64_t penalty_score_after(const Board& board, std::span<const ScoredAttempt> attempts);

/// By score. On a fixed board more solved instances come first. A tie goes to whoever got there first.
bool ranks_before(const Entry& first, const Entry& second);

}  // namespace seedjudge::contest
