#pragma once

#include <string_view>

#include "challenges/scoring.hpp"
#include "challenges/verdict.hpp"

namespace seedjudge::challenge_folder {

/// Reads what a verifier printed: "rejected REASON", or "valid QUALITY" and then a line "NAME NUMBER" for each metric.
/// Where time ranks, there is no quality. Anything else throws an InputError that says what was expected.
Verdict read_verdict(std::string_view printed, Ranking ranking);

}  // namespace seedjudge::challenge_folder
