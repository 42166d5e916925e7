#pragma once

#include <string>
#include <string_view>

namespace seedjudge::contest {

/// Percent-encodes text for use as a path segment or a query value.
std::string url_encoded(std::string_view text);
std::string url_decoded(std::string_view text);

}  // namespace seedjudge::contest
