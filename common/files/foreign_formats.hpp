#pragma once

#include <string_view>

namespace seedjudge {

/// Call this once a file has failed to read as text. If its bytes begin as a well-known other format does, such as PDF,
/// it throws a FormatError that says so, which helps more than the report of a bad number on line 1.
void blame_foreign_format(std::string_view bytes, std::string_view file);

}  // namespace seedjudge
