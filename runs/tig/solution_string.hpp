#pragma once

#include <span>
#include <string>
#include <string_view>

#include "challenges/hypergraph/instance.hpp"

// A solution string is the node count and the parts, gzipped, in base64, between double quotes that belong to it.
namespace seedjudge::tig {

/// Four times the largest instance's payload. TIG would unpack any amount, and ignore the excess.
inline constexpr std::size_t max_payload_bytes = std::size_t{16} << 20;

/// TIG reads it, but its own compressor gives other bytes.
std::string encode_solution(std::span<const hypergraph::PartId> partition);

/// Throws FormatError for what TIG rejects, and past `max_payload_bytes`.
hypergraph::Partition decode_solution(std::string_view solution);

}  // namespace seedjudge::tig
