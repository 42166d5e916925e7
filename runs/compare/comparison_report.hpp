#pragma once

#include "common/report/document.hpp"
#include "runs/compare/comparison.hpp"

namespace seedjudge {

/// The ranking and the verdict. Its page adds plots, and its CSV has a row for each shared instance and entrant. A
/// figure that does not exist or is infinite is left out. The document refers to the comparison.
report::Document report_of(const Comparison& comparison);
report::Document report_of(const Comparison&& comparison) = delete;

}  // namespace seedjudge
