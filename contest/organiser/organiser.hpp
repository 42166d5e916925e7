#pragma once

#include "contest/organiser/backup.hpp"
#include "contest/organiser/signing_key.hpp"
#include "contest/rules/rules.hpp"
#include "contest/store/store.hpp"

// Setting up and checking a contest's folder. All of it is safe while the server runs.
namespace seedjudge::contest {

/// Makes whatever is missing of the folder, the default contest file and the key that signs receipts.
void prepare_folder(const DataFolder& folder);

/// Like `prepare_folder`, but throws InputError if there is no contest file, so that a mistyped path does not create a
/// second contest.
const DataFolder& existing(const DataFolder& folder);
const DataFolder& existing(DataFolder&&) = delete;

/// Reads the contest file, and the input files as instances. Throws InputError.
ContestRules loadable_rules(const DataFolder& folder);
/// The same, but it also throws if a board with attempts has been redefined.
ContestRules checked_rules(const DataFolder& folder);
/// Reads the contest file alone, and gives each judged board the terms of its present round.
ContestRules rules_in_force(Store& store);

/// The same rules, with copies in place of the input files, so that editing one cannot change a verdict.
ContestRules with_own_inputs(ContestRules rules, const DataFolder& folder);
/// One of those copies. Throws a Refusal if there is none.
std::filesystem::path served_input(const DataFolder& folder, const Digest& hash);

}  // namespace seedjudge::contest
