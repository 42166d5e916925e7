#pragma once

#include <string>

namespace seedjudge::kronecker {

/// Holds any character or coefficient up to n = 40: they stay under 2^76.
using Wide = __int128;
/// An integer modulo 2^128.
using Wrapped = unsigned __int128;

std::string decimal(Wide value);

}  // namespace seedjudge::kronecker
