#include "common/quality.hpp"

#include <cmath>
#include <stdexcept>

#include "common/error.hpp"
#include "common/text/format.hpp"
#include "common/text/numbers.hpp"

namespace seedjudge {

Quality::Quality(double number) {
  // The test is positive, so that NaN fails it.
  if (!(number >= -0x1p63 && number < 0x1p63))
    throw InputError{ErrorCode::challenge_failed,
                     formatted("a quality must be a number between -2^63 and 2^63, but the challenge gave {}", number)};
  if (number == std::trunc(number))
    whole_ = static_cast<std::int64_t>(number);
  else
    fraction_ = number;
}

std::string Quality::text() const { return is_whole() ? std::to_string(whole_) : shortest_text(fraction_); }

Quality::operator std::int64_t() const {
  if (!is_whole()) throw std::logic_error{formatted("the quality {} was taken for an integer", text())};
  return whole_;
}

}  // namespace seedjudge
