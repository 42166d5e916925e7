#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <string_view>

namespace seedjudge {

/// A number exactly as it was written in decimal: digits / 10^places. It is never negative.
struct Decimal {
  /// Both leave room for the shortest spelling of any double.
  static constexpr int max_digits = 18;
  static constexpr int max_places = 400;

  std::uint64_t digits = 0;  ///< Below 10^max_digits.
  unsigned places = 0;       ///< The fewest that will do.

  /// Reads "0.03", ".03", "3." or "3e-2". Nothing if the text is no such number, or needs too many digits.
  static std::optional<Decimal> parse(std::string_view text);

  /// The shortest spelling without an exponent.
  [[nodiscard]] std::string text() const;
  /// Rounded down.
  [[nodiscard]] unsigned __int128 times(std::uint64_t factor) const;

  bool operator==(const Decimal&) const = default;
};

}  // namespace seedjudge
