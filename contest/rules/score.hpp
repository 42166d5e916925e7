#pragma once

#include <optional>
#include <span>
#include <string>
#include <vector>

#include "contest/rules/rules.hpp"

// Turns attempts into standings. Higher values are better: a value is a quality, or a negated number of seconds.
namespace seedjudge::contest {

/// A confidence interval for the mean value of a solver over all instances.
struct Interval {
  double low;
  double high;
};

/// Student's t interval for at least two values, widened for an entrant who has made `attempts` on the board. Each end
/// is wrong with probability 0.05 / (attempts (attempts + 1)), which sums to 0.05 over any number of attempts.
///
/// The usual lower end can rise when the best values are made worse, because the variance falls. So the lower end here
/// is the maximum of the usual one over all ways of lowering values. A better value then never lowers it, and
/// withholding a good solution never pays.
Interval interval_of(std::vector<double> values, std::int64_t attempts);

/// Converts an interval of values to what people see: qualities, or positive seconds.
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

/// An entrant's attempts under one solver name. On a fixed board it is all of them, and on a judged board just one.
struct Entry {
  std::int64_t id = 0;  ///< The ID of its first attempt.
  std::string entrant;
  std::string solver;
  std::int64_t attempts = 0;
  std::int64_t abandoned = 0;
  std::int64_t latest_attempt = 0;  ///< The last attempt that changed its values.
  Instant since{};                  ///< When that was.
  std::vector<double> values;
  std::vector<Best> bests;  ///< On a fixed board, the best solutions that give the values, in order of nonce.
  std::vector<std::optional<double>> by_instance;  ///< On a judged board, a value for each instance that it solved.
  std::int64_t solved = 0;                         ///< Counted only where all entries have the same instances.
  double mean = 0;                                 ///< On a judged board, times have a geometric mean.
  std::optional<Interval> interval;                ///< Only where each attempt has instances of its own.
  std::optional<double> score;                     ///< Absent while too few instances count.
};

/// The entry that one attempt on a judged board is.
Entry judged_entry(Ranking ranking, const std::string& entrant, const ScoredAttempt& attempt);

/// The entries of an entrant, best first, from all their attempts on the board in the order of registration.
std::vector<Entry> entries_of(const Board& board, const std::string& entrant, std::span<const ScoredAttempt> attempts);

/// The board's penalty score, taking these attempts into account. Unless the organiser has set it, it stays below every
/// valid result: once a result is as low as the default, the penalty is multiplied by ten until it is at most twice the
/// worst result.
std::int64_t penalty_score_after(const Board& board, std::span<const ScoredAttempt> attempts);

/// By score, but more solved instances come first. A tie goes to whoever got there first.
bool ranks_before(const Entry& first, const Entry& second);

}  // namespace seedjudge::contest
