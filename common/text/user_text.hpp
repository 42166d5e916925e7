#pragma once

#include <charconv>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

// Reading and showing the short texts that come from outside: options, variables, queries and names.
namespace seedjudge {

/// Nothing unless the whole text is one number that fits the type.
template <class Number>
std::optional<Number> parse_number(std::string_view text) {
  Number number{};
  const auto [end, status] = std::from_chars(text.data(), text.data() + text.size(), number);
  if (status != std::errc{} || end != text.data() + text.size()) return std::nullopt;
  return number;
}

/// Reads a size in bytes, such as "512", "1.5k", "4 GB" or "2TiB", with units in powers of 1024. Returns nothing unless
/// it is from 1 to `most`.
std::optional<double> parse_size(std::string_view text, double most);

/// Splits the text at any of the `separators`, and drops the empty pieces.
std::vector<std::string> pieces_of(std::string_view text, std::string_view separators);

/// Nothing if it is not set.
std::optional<std::string_view> find_environment_variable(const char* name);
/// Empty if it is not set.
std::string_view environment_variable(const char* name);

/// Replaces each byte of a control character with '?', except for those in `kept`, so that the text cannot control a
/// terminal.
std::string printable(std::string_view text, std::string_view kept = "");

}  // namespace seedjudge
