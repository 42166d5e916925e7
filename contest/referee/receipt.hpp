#pragma once

#include "contest/store/rounds.hpp"
#include "contest/store/store.hpp"

namespace seedjudge::contest {

/// The path of the signed tar archive with which `audit` can check an attempt that has a verdict. It is created on the
/// first request.
std::filesystem::path receipt_of(const StoredAttempt& attempt, const std::vector<StoredResult>& results,
                                 const Board& board, const DataFolder& folder);

/// The same for one case of a final round that is complete. Its solver is the folder of the attempt's source.
std::filesystem::path receipt_of(const StoredAttempt& attempt, const Judging& last, std::int64_t case_number,
                                 const DataFolder& folder);

}  // namespace seedjudge::contest
