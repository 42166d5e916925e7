#pragma once

#include <span>
#include <string>
#include <string_view>

#include "challenges/hypergraph/instance.hpp"

// A solution string is the node count and the parts, gzipped and in base64. The double quotes around it are part of the
// string.
namespace seedjudge::tig {

/// Four times the largest instance's payload. TIG would decompress any amount, and ignore the excess.
inline constexpr std::size_t max_payload_bytes = std::size_t{16} << 20;

/// TIG can read the result, although its own compressor would give different bytes.
std::string encode_solution(std::span<const hypergraph::PartId> partition);

/// Throws FormatError for what TIG rejects, and past `max_payload_bytes`.
hypergraph::Partition decode_solution(std::string_view solution);

}  // namespace seedjudge::tig
