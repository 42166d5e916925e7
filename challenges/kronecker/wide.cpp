#include "challenges/kronecker/wide.hpp"

#include "common/wide_text.hpp"

namespace seedjudge::kronecker {

std::string decimal(Wide value) { return value < 0 ? '-' + wide_text(-static_cast<Wrapped>(value)) : wide_text(value); }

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
