#pragma once

#include <ctime>
#include <string>
#include <string_view>

namespace seedjudge {

/// A time in UTC, written by a pattern with the conversions of strftime, such as "%F %T".
std::string utc_text(std::time_t time, std::string_view pattern);

}  // namespace seedjudge
