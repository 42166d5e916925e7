#pragma once

#include "contest/client/submit.hpp"
#include "contest/wire.hpp"

namespace seedjudge::contest {

/// From the server's own documents.
SubmitReport submit_report(std::string url, const Json& board, const std::vector<Json>& attempts,
                           const Json& leaderboard);

}  // namespace seedjudge::contest
