#pragma once

#include <string>

#include "arena/result.hpp"

namespace seedjudge::cli {

inline constexpr const char* sample_remark = "only a sample was recounted; --recount all leaves nothing to chance";

/// "name value" for each.
std::vector<std::string> items_of(const Facts& facts);

/// The report as people read it: the verdict on the first line, then the details.
std::string report_text(const Result& report);
/// The last that an external solver printed, as indented blocks.
std::string tails_text(const std::string& stdout_tail, const std::string& stderr_tail);

}  // namespace seedjudge::cli
