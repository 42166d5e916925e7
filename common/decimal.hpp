#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <string_view>

namespace seedjudge {

/// A number exactly as it was written in decimal: numerator / denominator. It is never negative.
struct Decimal {
  static constexpr int max_digits = 18;

  std::uint64_t numerator = 0;    ///< Below 10^max_digits.
  std::uint64_t denominator = 1;  ///< The least power of ten that will do, up to 10^max_digits.

  /// Reads "0.03", ".03", "3." or "3e-2". Nothing if the text is no such number, or needs too many digits.
  static std::optional<Decimal> parse(std::string_view text);

  /// The shortest spelling without an exponent.
  [[nodiscard]] std::string text() const;
};

}  // namespace seedjudge
