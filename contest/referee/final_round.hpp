#pragma once

#include "contest/rules/paired.hpp"
#include "contest/store/rounds.hpp"

// A final round runs one entry of each entrant again, on instances that no entry has been tuned to.
namespace seedjudge::contest {

struct Place {
  Entry entry;
  std::int64_t rank = 0;  ///< Zero for an entry that solved nothing.
  std::optional<PairedComparison> against_next;
};

struct FinalRound {
  std::int64_t id = 0;
  Instant started{};
  bool has_new_instances = true;  ///< False if it has the same files as the main round.
  RoundProgress progress;
  /// The entrants who have no place yet, because the workers gave up some of their legs.
  std::vector<std::string> unjudged;
  /// Both are in order, and are empty until all jobs are judged.
  std::vector<Place> places;
  std::vector<Entry> baselines;
};

/// Gives ranks to entries that are in order, and compares each with the next. Equal results share a rank.
std::vector<Place> places_of(std::vector<Entry> entries, Ranking ranking, std::span<const std::size_t> legs = {});

/// Queues the attempts' legs so that they alternate, and returns the round. Its seed is drawn only now.
Round start_final_round(Database& database, const Board& board, std::vector<std::int64_t> attempts, Instant now);

/// Queues more attempts for a final round.
void add_legs(Database& database, const Round& round, std::vector<std::int64_t> attempts);

/// It leaves out those who are disqualified.
FinalRound results_of_final(Database& database, const Round& round);

}  // namespace seedjudge::contest
