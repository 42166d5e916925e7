#pragma once

#include <cstddef>
#include <string_view>

namespace seedjudge {

/// Whether the text is valid UTF-8 without any character that is a control, breaks the line or changes the direction
/// of writing.
bool is_plain_text(std::string_view text);

/// How many columns of a terminal the text takes. A byte that is not UTF-8 takes one.
std::size_t display_width(std::string_view text);

}  // namespace seedjudge
