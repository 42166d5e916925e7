#pragma once

#include <optional>
#include <string_view>

namespace seedjudge {

/// A whole number of up to 127 bits, also as programs print a float: "-12", "12.0" or "1.2e+01". Not "12.000", in which
/// the point may mark thousands.
std::optional<__int128> parse_whole(std::string_view text);

}  // namespace seedjudge
