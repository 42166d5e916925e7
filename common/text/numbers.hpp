#pragma once

#include <array>
#include <charconv>
#include <concepts>
#include <cstdint>
#include <optional>
#include <string>
#include <string_view>

namespace seedjudge {

/// A number exactly as it was written in decimal: digits / 10^places. It is never negative.
struct Decimal {
  /// Both limits leave room for the shortest text of any double.
  static constexpr int max_digits = 18;
  static constexpr int max_places = 400;

  std::uint64_t digits = 0;  ///< Below 10^max_digits.
  unsigned places = 0;       ///< The fewest that will do.

  /// Reads "0.03", ".03", "3." or "3e-2". Nothing if the text is no such number, or needs too many digits.
  static std::optional<Decimal> parse(std::string_view text);

  /// The shortest text without an exponent.
  [[nodiscard]] std::string text() const;
  /// The product with `factor`, rounded down.
  [[nodiscard]] unsigned __int128 times(std::uint64_t factor) const;

  bool operator==(const Decimal&) const = default;
};

/// Reads an integer of up to 127 bits, which may be written as a float: "-12", "12.0" or "1.2e+01". It refuses
/// "12.000", in which the point may be a thousands separator.
std::optional<__int128> parse_whole(std::string_view text);

/// The shortest text that reads back as the same number of that type.
std::string shortest_text(std::floating_point auto value) {
  std::array<char, 32> text;
  return {text.data(), std::to_chars(text.data(), text.data() + text.size(), value).ptr};
}

}  // namespace seedjudge
