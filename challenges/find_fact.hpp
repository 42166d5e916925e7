#pragma once

#include <algorithm>
#include <string_view>

#include "challenges/verdict.hpp"

namespace seedjudge {

/// Nothing unless there is a fact of this name and type.
template <class Value>
std::optional<Value> find_fact(const Facts& facts, std::string_view name) {
  const auto fact = std::ranges::find(facts, name, &Fact::name);
  if (fact == facts.end() || !std::holds_alternative<Value>(fact->value)) return std::nullopt;
  return std::get<Value>(fact->value);
}

}  // namespace seedjudge
