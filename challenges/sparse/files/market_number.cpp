#include "challenges/sparse/files/market_number.hpp"

#include <charconv>
#include <cmath>

#include "challenges/sparse/matrix.hpp"
#include "common/text.hpp"
#include "common/text/format.hpp"
#include "common/text/numbers.hpp"

namespace seedjudge::sparse {
namespace {

/// Tells whether a number that is out of a type's range underflows, as opposed to overflowing.
bool underflows(std::string_view number) {
  const std::string_view digits = number.substr(0, number.find_first_of("eE"));
  const auto point = static_cast<std::int64_t>(std::min(digits.find('.'), digits.size()));
  const auto leading = static_cast<std::int64_t>(digits.find_first_of("123456789"));
  std::string_view power = number.substr(std::min(digits.size() + 1, number.size()));
  if (power.starts_with('+')) power.remove_prefix(1);
  std::int64_t exponent = 0;
  if (std::from_chars(power.begin(), power.end(), exponent).ec == std::errc::result_out_of_range)
    return power.starts_with('-');
  return exponent < leading - point;
}

/// Converts a number from Fortran's notation to C's, or returns nothing. Fortran marks an exponent with D or Q, and
/// omits the letter before three digits: 0.15D+02, 0.15-102. `length` is that of the mantissa.
std::optional<std::string> fortran_to_c_notation(std::string_view number, std::size_t length) {
  const std::string_view mantissa = number.substr(0, length);
  const std::string_view rest = number.substr(length);
  if (mantissa.find_first_of("eE") != number.npos) return std::nullopt;
  if (rest.find_first_of("dDqQ") == 0) return formatted("{}e{}", mantissa, rest.substr(1));
  if (rest.find_first_of("+-") == 0 && rest.size() == 4 && mantissa.find('.') != number.npos)
    return formatted("{}e{}", mantissa, rest);
  return std::nullopt;
}

std::string_view take_number_word(TextReader& text) {
  const std::string_view word = text.word();
  if (word.empty()) text.fail(ErrorCode::missing_value, "the value is missing");
  return word;
}

[[noreturn]] void refuse_value(const TextReader& text, std::string_view word, std::string_view why) {
  text.fail(ErrorCode::bad_number, formatted("the value is {}, which {}", quote(word), why));
}

}  // namespace

template <class T>
T take_real(TextReader& text) {
  const std::string_view word = take_number_word(text);
  std::string_view number = word.substr(word.starts_with('+') && !word.starts_with("+-") ? 1 : 0);
  T value = 0;
  auto read = std::from_chars(number.begin(), number.end(), value);
  const auto respelt =
      read.ptr == number.end() ? std::nullopt : fortran_to_c_notation(number, read.ptr - number.begin());
  if (respelt) {
    number = *respelt;
    read = std::from_chars(number.begin(), number.end(), value);
  }
  if (read.ec == std::errc::invalid_argument || read.ptr != number.end())
    refuse_value(text, word,
                 word.find(',') != word.npos ? "is not a number; the decimal mark is a point" : "is not a number");
  if (read.ec == std::errc::result_out_of_range) {
    if (!underflows(number)) refuse_value(text, word, formatted("overflows {}", name_of(precision_of<T>)));
    return number.starts_with('-') ? -T{0} : T{0};
  }
  if (!std::isfinite(value)) refuse_value(text, word, "is not finite");
  return value;
}

template <class T>
T take_integer(TextReader& text, bool is_signed) {
  const std::string_view word = take_number_word(text);
  const auto whole = parse_whole(word);
  if (!whole || *whole < INT64_MIN || *whole > UINT64_MAX) refuse_value(text, word, "is not a whole number of 64 bits");
  if (*whole < 0 && !is_signed) refuse_value(text, word, "is not an unsigned integer");
  const auto value = static_cast<T>(*whole);
  if (static_cast<__int128>(value) != *whole)
    refuse_value(
        text, word,
        formatted("{} cannot hold exactly; to have it rounded, make the banner say real", name_of(precision_of<T>)));
  return value;
}

template float take_real(TextReader&);
template double take_real(TextReader&);
template float take_integer(TextReader&, bool);
template double take_integer(TextReader&, bool);

}  // namespace seedjudge::sparse
