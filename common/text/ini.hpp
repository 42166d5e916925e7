#pragma once

#include <string>
#include <string_view>
#include <vector>

#include "common/text_reader.hpp"

// INI files: `key = value`, [sections] and comments. A comment starts with # or ; at the start of a line or after a
// space. A value that is wholly in quotes is taken as it is.
namespace seedjudge::ini {

inline constexpr std::size_t max_bytes = 1 << 20;
inline constexpr std::size_t max_lines = 5000;

struct Assignment {
  std::string key;    ///< In lower case, with _ for -.
  std::string value;  ///< Without its quotes. It may be empty.
  std::size_t line = 0;
};

struct Section {
  std::string name;  ///< In lower case.
  std::size_t line = 0;
  std::vector<Assignment> assignments;

  /// Null if the key is not given.
  [[nodiscard]] const Assignment* find(std::string_view key) const;
};

/// The keys that one kind of file treats specially.
struct Dialect {
  std::vector<std::string> repeatable;  ///< These may be given more than once in a section.
  std::vector<std::string> free_text;   ///< Only " # " starts a comment in these, as titles and commands hold ; and #.
};

/// The first section has no name, and holds the keys before the first heading. Throws a FormatError that names the
/// line.
std::vector<Section> read_sections(TextReader& text, const Dialect& dialect = {});

}  // namespace seedjudge::ini
