#pragma once

#include <string_view>

#include "common/hashing/sha256.hpp"

namespace seedjudge {

/// Unkeyed BLAKE3 with 32 bytes of output, in portable code.
Digest blake3(std::string_view bytes);

}  // namespace seedjudge
