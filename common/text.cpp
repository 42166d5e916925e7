#include "common/text.hpp"

#include <algorithm>
#include <numeric>
#include <vector>

namespace seedjudge {
namespace {

constexpr std::size_t longest_quote = 40;

/// Levenshtein distance.
std::size_t edit_distance(std::string_view from, std::string_view to) {
  std::vector<std::size_t> row(to.size() + 1);
  std::iota(row.begin(), row.end(), 0);
  for (const char letter : from) {
    std::size_t diagonal = row[0]++;
    for (std::size_t i = 1; i < row.size(); ++i) {
      const std::size_t replaced = diagonal + (letter == to[i - 1] ? 0 : 1);
      diagonal = row[i];
      row[i] = std::min({replaced, row[i] + 1, row[i - 1] + 1});
    }
  }
  return row.back();
}

}  // namespace

std::string lower_case(std::string_view text) {
  std::string lower{text};
  for (char& letter : lower)
    if (letter >= 'A' && letter <= 'Z') letter += 'a' - 'A';
  return lower;
}

std::string_view trim(std::string_view text) {
  constexpr std::string_view blanks = " \t\r\n";
  const std::size_t first = text.find_first_not_of(blanks);
  if (first == std::string_view::npos) return {};
  return text.substr(first, text.find_last_not_of(blanks) - first + 1);
}

std::string quote(std::string_view text) {
  constexpr std::string_view hex = "0123456789abcdef";
  std::string quoted = "'";
  for (const char letter : text.substr(0, longest_quote)) {
    const auto byte = static_cast<unsigned char>(letter);
    quoted += byte >= ' ' && byte <= '~' ? std::string{letter} : concat("\\x", hex[byte / 16], hex[byte % 16]);
  }
  return quoted + (text.size() > longest_quote ? "...'" : "'");
}

std::string unknown_name(std::string_view what, std::string_view name, std::span<const std::string> known) {
  std::string message = concat("unknown ", what, ' ', quote(name));
  if (known.empty()) return message + "; there are none to choose from";

  const std::string typed = lower_case(name.substr(0, longest_quote));
  const auto distance = [&](const std::string& candidate) {
    return typed.size() > 1 && candidate.find(typed) != std::string::npos ? 1 : edit_distance(typed, candidate);
  };
  const std::string& nearest = *std::ranges::min_element(known, {}, distance);
  const bool close = distance(nearest) <= std::max<std::size_t>(2, nearest.size() / 3);
  message += close ? concat("; did you mean '", nearest, "'? The choices are ") : "; the choices are ";
  for (const std::string& choice : known) message += concat(&choice == known.data() ? "" : ", ", choice);
  return message;
}

}  // namespace seedjudge
