#pragma once

#include "contest/client/submit.hpp"
#include "contest/wire.hpp"

namespace seedjudge::contest {

/// Builds the report from the JSON that the server sent.
SubmitReport submit_report(std::string url, const Json& board, const std::vector<Json>& attempts,
                           const Json& leaderboard);

}  // namespace seedjudge::contest
