#pragma once

#include "contest/rules/rules.hpp"

namespace seedjudge::contest {

/// Throws a FormatError that names the line and the cause. Input files are named relative to the contest file.
ContestRules read_rules(const std::filesystem::path& file);

/// A contest file with a judged board for each challenge that ranks by time, and a fresh and a fixed one for each
/// other.
std::string default_rules_text();

}  // namespace seedjudge::contest
