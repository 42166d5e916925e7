#pragma once

#include <cstdint>
#include <string>

namespace seedjudge {

/// What std::to_string would give, if it took 128 bits.
inline std::string wide_text(__uint128_t number) {
  std::string last_digits;
  for (; number > UINT64_MAX; number /= 10) last_digits.insert(0, 1, static_cast<char>('0' + number % 10));
  return std::to_string(static_cast<std::uint64_t>(number)) + last_digits;
}

}  // namespace seedjudge
