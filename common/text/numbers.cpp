#include "common/text/numbers.hpp"

#include <algorithm>
#include <cstdint>

#include "common/text/user_text.hpp"

namespace seedjudge {
namespace {

/// Reads what follows the "e".
std::optional<std::int16_t> parse_exponent(std::string_view text) {
  if (text.starts_with('+')) text.remove_prefix(1);
  return parse_number<std::int16_t>(text);
}

}  // namespace

std::optional<Decimal> Decimal::parse(std::string_view text) {
  const std::size_t mark = text.find_first_of("eE");
  const auto exponent = parse_exponent(mark == std::string_view::npos ? "0" : text.substr(mark + 1));
  if (!exponent) return std::nullopt;

  std::string digits{text.substr(0, mark)};
  std::ptrdiff_t places = -*exponent;
  if (const std::size_t point = digits.find('.'); point != std::string::npos) {
    digits.erase(point, 1);
    places += static_cast<std::ptrdiff_t>(digits.size() - point);
  }
  if (digits.empty() || digits.find_first_not_of("0123456789") != std::string::npos) return std::nullopt;

  digits.erase(0, digits.find_first_not_of('0'));
  if (digits.empty()) return Decimal{};
  for (; places > 0 && digits.back() == '0'; --places) digits.pop_back();
  for (; places < 0; ++places) digits += '0';
  if (std::ssize(digits) > max_digits || places > max_places) return std::nullopt;
  return Decimal{std::stoull(digits), static_cast<unsigned>(places)};
}

std::string Decimal::text() const {
  std::string text = std::to_string(digits);
  if (places == 0) return text;
  if (text.size() <= places) text.insert(0, places + 1 - text.size(), '0');
  return text.insert(text.size() - places, 1, '.');
}

unsigned __int128 Decimal::times(std::uint64_t factor) const {
  auto product = static_cast<unsigned __int128>(digits) * factor;
  for (unsigned place = 0; place < places && product > 0; ++place) product /= 10;
  return product;
}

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
