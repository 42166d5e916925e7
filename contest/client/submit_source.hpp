#pragma once

#include "contest/client/client.hpp"

namespace seedjudge::contest {

/// `submit` for a judged board: it sends the solver folder's source, and runs nothing here.
SubmitReport submit_source(const SubmitJob& job, Client& client, const Json& board, Progress& progress);

}  // namespace seedjudge::contest
