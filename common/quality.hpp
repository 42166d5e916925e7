#pragma once

#include <compare>
#include <concepts>
#include <cstdint>
#include <string>
#include <type_traits>

namespace seedjudge {

/// What a verifier says that a solution is worth: a 64-bit integer or a fraction, each kept exactly. A number has one
/// form only, so 12.0 is the integer 12 wherever it is stored, hashed or shown.
class Quality {
 public:
  constexpr Quality() = default;
  constexpr Quality(std::integral auto number) : whole_{static_cast<std::int64_t>(number)} {}
  /// Throws an InputError that blames the challenge, unless the number lies in the range of a 64-bit integer. NaN and
  /// infinity do not.
  Quality(double number);

  [[nodiscard]] constexpr bool is_whole() const { return fraction_ == 0; }
  /// The nearest double, which for a fraction is the number itself.
  [[nodiscard]] constexpr double number() const { return is_whole() ? static_cast<double>(whole_) : fraction_; }
  /// The shortest text that reads back as the same quality.
  [[nodiscard]] std::string text() const;

  /// Throws std::logic_error for a fraction, which is never rounded.
  operator std::int64_t() const;
  constexpr explicit operator double() const { return number(); }

  constexpr bool operator==(const Quality&) const = default;
  constexpr std::partial_ordering operator<=>(const Quality& other) const {
    return number() == other.number() ? whole_ <=> other.whole_ : number() <=> other.number();
  }
  /// Without these two, a comparison with a plain number could convert either side.
  template <class Number, class = std::enable_if_t<std::is_arithmetic_v<Number>>>
  constexpr bool operator==(Number other) const {
    return *this == Quality{other};
  }
  template <class Number, class = std::enable_if_t<std::is_arithmetic_v<Number>>>
  constexpr std::partial_ordering operator<=>(Number other) const {
    return *this <=> Quality{other};
  }

 private:
  // One of the two is zero.
  std::int64_t whole_ = 0;
  double fraction_ = 0;
};

}  // namespace seedjudge
