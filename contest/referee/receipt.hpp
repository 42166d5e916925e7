#pragma once

#include "contest/store/attempts.hpp"
#include "contest/store/store.hpp"

namespace seedjudge::contest {

/// The path of the signed tar archive with which `audit` can check a judged attempt. It is created on the first
/// request.
std::filesystem::path receipt_of(const StoredAttempt& attempt, const std::vector<StoredResult>& results,
                                 const Board& board, const DataFolder& folder);

}  // namespace seedjudge::contest
