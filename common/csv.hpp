#pragma once

#include <array>
#include <charconv>
#include <string>
#include <string_view>

namespace seedjudge {

/// Text as one quoted cell that a spreadsheet shows and never runs.
inline std::string csv_text(std::string_view text) {
  // A spreadsheet takes these for the start of a formula, even within quotes.
  const bool risky = text.find_first_of("=+-@\t\r\n ") == 0;
  std::string cell = risky ? "\"'" : "\"";
  for (const char letter : text) cell.append(letter == '"' ? 2 : 1, letter);
  return cell + '"';
}

/// The shortest spelling that reads back as the same number.
inline std::string csv_number(double value) {
  std::array<char, 32> text;
  return {text.data(), std::to_chars(text.data(), text.data() + text.size(), value).ptr};
}

}  // namespace seedjudge
