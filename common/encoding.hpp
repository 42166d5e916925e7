#pragma once

#include <optional>
#include <string>
#include <string_view>

// Telling what a file's bytes are.
namespace seedjudge {

/// The same text as UTF-8, or nothing if the bytes are not UTF-16. A byte order mark is kept. Without one, the first
/// letter is taken for ASCII. Throws a FormatError that names `file` for half of a surrogate pair.
std::optional<std::string> utf8_from_utf16(std::string_view bytes, std::string_view file);

/// Throws a FormatError that names `file` and its kind if it is an archive or a workbook, where text was expected.
void refuse_archive(std::string_view bytes, std::string_view file);

}  // namespace seedjudge
