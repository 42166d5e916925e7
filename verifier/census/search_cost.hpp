#pragma once

#include <functional>

#include "challenges/census/search/extension.hpp"
#include "common/system/clock.hpp"

namespace seedjudge::census {

/// Estimates by `clock` what it takes to explore the whole tree and decide its leaves. A random few of the graphs of
/// each size stand for the rest: as many as `budget` allows. The rare dense graphs cost the most, so each number of
/// edges has a budget of its own.
Seconds search_cost(const Goal& goal, Seconds budget, const std::function<Seconds()>& clock);

}  // namespace seedjudge::census
