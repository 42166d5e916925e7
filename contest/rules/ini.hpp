#pragma once

#include <string>
#include <string_view>
#include <vector>

#include "common/text_reader.hpp"

// How the contest file is spelled: `key = value`, [headings] and comments. rules_file.hpp gives it its meaning.
namespace seedjudge::contest::ini {

struct Assignment {
  std::string key;    ///< In lower case, with _ for -.
  std::string value;  ///< Not empty, and without its quotes.
  std::size_t line;
};

struct Section {
  std::string name;  ///< In lower case.
  std::size_t line = 0;
  std::vector<Assignment> assignments;

  /// Null if the key is not given.
  [[nodiscard]] const Assignment* find(std::string_view key) const;
};

/// The first has no name, and holds the lines before the first heading. Only the key `input` may be repeated in a
/// section. Throws FormatError.
std::vector<Section> read_sections(TextReader& text);

}  // namespace seedjudge::contest::ini
