#pragma once

#include "contest/store/attempts.hpp"
#include "contest/store/store.hpp"

namespace seedjudge::contest {

/// The signed one-file run of an attempt that has its verdict, for `audit`. It is made when it is first asked for.
std::filesystem::path receipt_of(const StoredAttempt& attempt, const std::vector<StoredResult>& results,
                                 const Board& board, const DataFolder& folder);

}  // namespace seedjudge::contest
