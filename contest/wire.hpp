#pragma once

#include "common/hashing/sha256.hpp"
#include "common/report/json.hpp"

// JSON between the server, its verifiers and its clients. Every fault in reading is an InputError.
namespace seedjudge::contest {

inline constexpr int api_format = 1;

/// One line of ASCII. Bytes that are not UTF-8 become U+FFFD.
std::string line_of(const Json& json);
/// The same for an object, which gets a `format` field.
std::string document_of(const Json& fields);

/// Refuses deep nesting before it can exhaust the stack.
Json parse_object(std::string_view text);

/// The array under a key.
const Json& list_at(const Json& object, const char* key);

/// Reads a hash from hex digits in either letter case. Error messages call it `what`.
Digest digest_in(std::string_view what, std::string_view hex);

}  // namespace seedjudge::contest
