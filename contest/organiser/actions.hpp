#pragma once

#include "common/report/document.hpp"
#include "contest/rules/rules.hpp"
#include "contest/store/store.hpp"

// What an organiser does during a contest, from the command line or from the page. A server need not be running, and
// one that is sees the change at once. Each throws InputError, and returns its report.
namespace seedjudge::contest {

report::Document rename_entrant(Store& store, const std::string& entrant, const std::string& name);
/// Only one who has made no attempt.
report::Document remove_entrant(Store& store, const std::string& entrant);
report::Document disqualify(Store& store, const std::string& entrant, const std::string& reason);
report::Document reinstate(Store& store, const std::string& entrant);
/// Sets one entrant's closing time on a board, or on all that have one. The time "none" takes that back.
report::Document extend(Store& store, const std::string& entrant, const std::string& time,
                        const std::optional<std::string>& board);

/// Judges all of a board's attempts again, by the contest file as it is now. The earlier results stay on the record.
report::Document rejudge(Store& store, const std::string& board);
/// Starts a final round, with each entrant's chosen entry or else their best one.
report::Document hold_final(Store& store, const std::string& board);
/// Gives an entrant who has none a place in the present final round.
report::Document add_to_final(Store& store, const std::string& board, const std::string& entrant);
/// Tries again what a verifier or the workers gave up.
report::Document requeue(Store& store);

/// Unpacks an attempt's source into a new folder.
report::Document extract_source(Store& store, std::int64_t attempt, const std::filesystem::path& folder);
/// Writes each finalist's source and receipts into a new folder, by default for the present final round.
report::Document extract_receipts(Store& store, const std::string& board, const std::filesystem::path& folder,
                                  std::optional<std::int64_t> round);

}  // namespace seedjudge::contest
