#pragma once

#include "arena/compare/comparison.hpp"
#include "arena/pages/html.hpp"

namespace seedjudge {

/// The verdict, warnings, tables and plots, to go under a heading.
pages::Html comparison_section(const Comparison& comparison);

/// One self-contained page.
std::string comparison_page(const Comparison& comparison);

}  // namespace seedjudge
