#include "common/whole_number.hpp"

#include <algorithm>
#include <cstdint>

#include "common/user_text.hpp"

namespace seedjudge {

std::optional<__int128> parse_whole(std::string_view text) {
  if (const auto plain = parse_number<std::int64_t>(text)) return *plain;
  const bool negative = text.starts_with('-');
  if (negative || text.starts_with('+')) text.remove_prefix(1);
  if (text.ends_with(".000") && !text.starts_with('0')) return std::nullopt;
  const std::string_view mantissa = text.substr(0, text.find_first_of("eE"));
  std::string_view power = mantissa == text ? "0" : text.substr(mantissa.size() + 1);
  if (power.starts_with('+')) power.remove_prefix(1);
  const auto exponent = parse_number<std::int16_t>(power);
  const std::size_t point = std::min(mantissa.find('.'), mantissa.size());
  if (!exponent || mantissa.empty() || mantissa == ".") return std::nullopt;

  __int128 value = 0;
  const auto append = [&](int digit) {
    return !__builtin_mul_overflow(value, 10, &value) && !__builtin_add_overflow(value, digit, &value);
  };
  std::ptrdiff_t whole_digits = static_cast<std::ptrdiff_t>(point) + *exponent;
  for (std::size_t at = 0; at < mantissa.size(); ++at) {
    if (at == point) continue;
    const int digit = mantissa[at] - '0';
    if (digit < 0 || digit > 9 || !(whole_digits-- > 0 ? append(digit) : digit == 0)) return std::nullopt;
  }
  for (; whole_digits > 0 && value != 0; --whole_digits)
    if (!append(0)) return std::nullopt;
  return negative ? -value : value;
}

}  // namespace seedjudge
