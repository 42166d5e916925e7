#pragma once

#include "common/report/document.hpp"
#include "runs/audit/audit.hpp"

namespace seedjudge::runs {

/// The outcome on the first line, then what was checked and what was not.
report::Document report_of(const Job& job, const Audit& audit);

}  // namespace seedjudge::runs
