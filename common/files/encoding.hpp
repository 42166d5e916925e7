#pragma once

#include <string>
#include <string_view>

namespace seedjudge {

/// A file's text as UTF-8 without a byte order mark. The result points into `bytes` if those are UTF-8, and otherwise
/// into `decoded`. Throws a FormatError that names `file` if it is binary or damaged.
std::string_view text_in(std::string_view bytes, std::string& decoded, std::string_view file);

}  // namespace seedjudge
