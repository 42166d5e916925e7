#pragma once

#include <optional>
#include <string>
#include <string_view>

namespace seedjudge::kronecker {

/// Holds any character or coefficient up to n = 40: they stay under 2^76.
using Wide = __int128;
/// An integer modulo 2^128.
using Wrapped = unsigned __int128;

std::string decimal(Wide value);
/// Nothing unless the text is an optional sign and digits, and the number fits.
std::optional<Wide> parse_decimal(std::string_view text);

}  // namespace seedjudge::kronecker
