#pragma once

#include <functional>

#include "challenges/census/search/extension.hpp"
#include "common/system/clock.hpp"

namespace seedjudge::census {

/// Estimates the time, measured by `clock`, to explore the whole search tree and decide its leaves. It samples each
/// level of the tree at random. The rare dense graphs cost the most, so the graphs are grouped by their number of
/// edges, and each group is sampled for the time `budget`.
Seconds search_cost(const Goal& goal, Seconds budget, const std::function<Seconds()>& clock);

}  // namespace seedjudge::census
