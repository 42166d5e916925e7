#pragma once

#include "common/report/html.hpp"
#include "runs/compare/comparison.hpp"

namespace seedjudge {

/// The verdict, warnings, tables and plots, to go under a heading.
pages::Html comparison_section(const Comparison& comparison);

/// The plots that say nothing of a solver's time unless that is what counts: the profile, and the first pair's leads.
pages::Html ranking_plots(const Comparison& comparison);

/// One self-contained page.
std::string comparison_page(const Comparison& comparison);

}  // namespace seedjudge
