#include "challenges/kronecker/wide.hpp"

#include <algorithm>

#include "common/text.hpp"

namespace seedjudge::kronecker {

std::string decimal(Wide value) {
  Wrapped rest = value < 0 ? -static_cast<Wrapped>(value) : value;
  std::string text;
  for (; rest >> 63 != 0; rest /= 10) text += static_cast<char>('0' + static_cast<int>(rest % 10));
  std::ranges::reverse(text);
  return concat(value < 0 ? "-" : "", static_cast<std::int64_t>(rest), text);
}

std::optional<Wide> parse_decimal(std::string_view text) {
  const bool negative = text.starts_with('-');
  if (negative || text.starts_with('+')) text.remove_prefix(1);
  if (text.empty()) return std::nullopt;
  Wide value = 0;
  for (const char digit : text)
    if (digit < '0' || digit > '9' || __builtin_mul_overflow(value, 10, &value) ||
        __builtin_add_overflow(value, digit - '0', &value))
      return std::nullopt;
  return negative ? -value : value;
}

}  // namespace seedjudge::kronecker
