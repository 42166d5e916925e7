#pragma once

#include <string>
#include <string_view>

#include "common/text/numbers.hpp"

namespace seedjudge {

/// Text as one quoted cell that a spreadsheet shows and never runs.
inline std::string csv_text(std::string_view text) {
  // A spreadsheet takes these for the start of a formula, even within quotes.
  const bool risky = text.find_first_of("=+-@\t\r\n ") == 0;
  std::string cell = risky ? "\"'" : "\"";
  for (const char letter : text) cell.append(letter == '"' ? 2 : 1, letter);
  return cell + '"';
}

}  // namespace seedjudge
