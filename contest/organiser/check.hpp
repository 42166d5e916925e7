#pragma once

#include "arena/request.hpp"
#include "common/report/document.hpp"
#include "contest/rules/rules.hpp"
#include "contest/store/store.hpp"

namespace seedjudge::contest {

/// Reads the rules as the server would, and lists the boards. Throws InputError.
report::Document describe_contest(const DataFolder& folder);

/// Solves one instance of each board with a built-in solver, and throws InputError if the answer is past the board's
/// `max_upload`. It warns of a board for which it gets no answer in time.
void require_answers_to_fit(const DataFolder& folder, const Resources& resources);

/// The commands that start a worker, if any board needs one.
std::string how_to_start_a_worker(const ContestRules& rules, const DataFolder& folder, const std::string& url);

}  // namespace seedjudge::contest
