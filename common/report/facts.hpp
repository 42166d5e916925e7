#pragma once

#include <algorithm>
#include <cstdint>
#include <optional>
#include <string>
#include <string_view>
#include <utility>
#include <variant>
#include <vector>

#include "common/text/numbers.hpp"

namespace seedjudge {

/// A named value for a report. An integer that can pass 2^53 is given as a decimal string.
struct Fact {
  std::string name;
  std::variant<bool, std::int64_t, double, std::string, std::vector<std::string>> value;
};
using Facts = std::vector<Fact>;

/// Nothing unless there is a fact of this name and type.
template <class Value>
std::optional<Value> find_fact(const Facts& facts, std::string_view name) {
  const auto fact = std::ranges::find(facts, name, &Fact::name);
  if (fact == facts.end() || !std::holds_alternative<Value>(fact->value)) return std::nullopt;
  return std::get<Value>(fact->value);
}

/// A number, or a decimal string where JSON's numbers would round it.
Fact count_fact(std::string name, __uint128_t count);

}  // namespace seedjudge
