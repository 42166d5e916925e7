#pragma once

#include <algorithm>
#include <vector>

#include "common/error.hpp"
#include "common/text.hpp"

namespace seedjudge::cli {

/// For a command whose first operand says what to do. Throws InputError with a suggestion if none has that `name`.
template <class Action>
const Action& action_named(const std::string& name, const std::vector<Action>& actions) {
  if (const auto found = std::ranges::find(actions, name, &Action::name); found != actions.end()) return *found;
  std::vector<std::string> names(actions.size());
  std::ranges::transform(actions, names.begin(), &Action::name);
  throw InputError{unknown_name("action", name, names)};
}

}  // namespace seedjudge::cli
