#pragma once

#include <optional>
#include <string_view>

namespace seedjudge {

/// What a file that could not be read as text seems to be, with advice: "a PDF document". It names what people give by
/// mistake, so that they are not told of a bad number on line 1.
std::optional<std::string_view> foreign_format_of(std::string_view bytes);

}  // namespace seedjudge
