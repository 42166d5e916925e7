#pragma once

#include <string>
#include <utility>

#include "challenges/verdict.hpp"
#include "common/wide_text.hpp"

namespace seedjudge {

/// A number, or a decimal string where JSON's numbers would round it.
inline Fact count_fact(std::string name, __uint128_t count) {
  if (count <= std::uint64_t{1} << 53) return {std::move(name), static_cast<std::int64_t>(count)};
  return {std::move(name), wide_text(count)};
}

}  // namespace seedjudge
