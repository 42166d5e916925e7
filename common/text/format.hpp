#pragma once

#include <fmt/core.h>

#include <string>

// Formatting by the fmt library. Headers that nvcc or our users read do without it, and use `concat`.
namespace seedjudge {

/// fmt's formatter is compiled once, behind this function, so the program needs no shared libfmt, whose version differs
/// between Linux releases.
std::string formatted_from(fmt::string_view pattern, fmt::format_args values);

/// The same as `fmt::format`. The compiler checks the pattern against the values.
template <class... Values>
std::string formatted(fmt::format_string<const Values&...> pattern, const Values&... values) {
  return formatted_from(pattern, fmt::make_format_args(values...));
}

}  // namespace seedjudge
