#pragma once

#include <string>

#include "arena/report.hpp"

namespace seedjudge::cli {

/// The report as people read it: the verdict on the first line, then the details.
std::string report_text(const Report& report);

}  // namespace seedjudge::cli
