#pragma once

#include <string>
#include <string_view>

namespace seedjudge::contest {

/// Text made fit to be one piece of a path, or a value in a query.
std::string url_encoded(std::string_view text);
std::string url_decoded(std::string_view text);

}  // namespace seedjudge::contest
