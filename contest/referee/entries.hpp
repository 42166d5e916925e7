#pragma once

#include "contest/store/rounds.hpp"
#include "contest/store/store.hpp"

// What happens to a judged board as a whole.
namespace seedjudge::contest {

/// Gives the board a main round and its baselines, unless it has them. The round takes on changed terms only while no
/// entrant has entered.
void open_judged_board(Database& database, const Board& board, const DataFolder& folder, Instant now);

/// Starts a main round under the board's terms, on the same seed unless they give another, and queues every entry.
/// Returns their number.
std::int64_t start_main_round(Database& database, const Board& board, Instant now);

/// The rules with the terms of the present rounds, wherever the contest file has others.
ContestRules with_terms_in_force(ContestRules rules, Database& database, const DataFolder& folder);

/// The attempt that stands for a baseline, once the server has added it.
std::optional<StoredAttempt> attempt_of(Database& database, const Baseline& baseline);

}  // namespace seedjudge::contest
