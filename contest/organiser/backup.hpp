#pragma once

#include "contest/store/store.hpp"

namespace seedjudge::contest {

/// Copies the contest as it stands at one moment, even while it runs, into a new folder from which it can be served.
/// The folder appears whole or not at all. Gives the number of solutions in it.
std::int64_t back_up(const DataFolder& folder, const std::filesystem::path& destination);

}  // namespace seedjudge::contest
