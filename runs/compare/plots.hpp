#pragma once

#include "common/report/html.hpp"
#include "runs/compare/comparison.hpp"

namespace seedjudge {

/// The performance profile, the times, and the leader's lead over each other entrant. Of more than eight entrants, they
/// show the eight best.
pages::Html comparison_plots(const Comparison& comparison);

/// The plots that say nothing of a solver's time unless that is what counts: the profile, and the first pair's leads.
pages::Html ranking_plots(const Comparison& comparison);

}  // namespace seedjudge
