#include "common/decimal.hpp"

#include <algorithm>

#include "common/user_text.hpp"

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
  if (std::max(std::ssize(digits), places) > max_digits) return std::nullopt;

  Decimal number{.numerator = std::stoull(digits)};
  for (; places > 0; --places) number.denominator *= 10;
  return number;
}

std::string Decimal::text() const {
  std::string whole = std::to_string(numerator / denominator);
  if (denominator == 1) return whole;
  // Adding the denominator keeps the fraction's leading zeros, behind a 1 that is then dropped.
  return whole + '.' + std::to_string(denominator + numerator % denominator).substr(1);
}

}  // namespace seedjudge
