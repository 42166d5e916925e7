#pragma once

#include "contest/referee/standings.hpp"
#include "contest/store/attempts.hpp"
#include "contest/wire.hpp"

// The contest as the API gives it. Where time ranks, scores are seconds.
namespace seedjudge::contest {

/// The instances of a fixed board are left out until it opens.
Json board_json(const Board& board, Phase phase);
Json leaderboard_json(const Board& board, const Leaderboard& leaderboard);
std::string leaderboard_csv(const Board& board, const Leaderboard& leaderboard);

Json attempt_json(const StoredAttempt& attempt, const std::optional<Seed>& visible_seed);
Json results_json(const std::vector<StoredResult>& results);

}  // namespace seedjudge::contest
