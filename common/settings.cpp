#include "common/settings.hpp"

#include <algorithm>

#include "common/error.hpp"
#include "common/text.hpp"
#include "common/text/format.hpp"
#include "common/text/numbers.hpp"
#include "common/text/user_text.hpp"

namespace seedjudge {

Settings Settings::parse(std::string_view list) {
  Settings settings;
  for (const std::string& assignment : pieces_of(list, ","))
    if (!trim(assignment).empty()) settings.add(assignment);
  return settings;
}

void Settings::add(std::string_view assignment) {
  const std::size_t equals = assignment.find('=');
  const std::string_view key = trim(assignment.substr(0, equals));
  const std::string_view value = equals == std::string_view::npos ? "" : trim(assignment.substr(equals + 1));
  if (key.empty() || value.empty())
    throw InputError{ErrorCode::bad_syntax, formatted("expected key=value, found {}", quote(assignment))};
  add(key, value);
}

void Settings::add(std::string_view key, std::string_view value) {
  if (!values_.emplace(lower_case(key), value).second)
    throw InputError{ErrorCode::duplicate, formatted("{} is given twice", quote(lower_case(key)))};
}

void Settings::add_missing(const Settings& defaults) {
  values_.insert(defaults.values_.begin(), defaults.values_.end());
}

Settings Settings::completed(std::span<const SettingSpec> specs, std::string_view what) const {
  Settings complete = *this;
  std::vector<std::string> known;
  for (const SettingSpec& spec : specs) {
    known.push_back(spec.key);
    if (has(spec.key) && !spec.choices.empty())
      complete.values_[spec.key] = spec.choices[choice(spec.key, spec.choices)];
    if (!spec.fallback.empty()) complete.values_.emplace(spec.key, spec.fallback);
  }
  for (const auto& [key, value] : values_)
    if (std::ranges::find(known, key) == known.end())
      throw InputError{ErrorCode::unknown_setting, unknown_name(what, key, known)};
  return complete;
}

const std::string& Settings::text(std::string_view key) const {
  const auto found = values_.find(key);
  if (found == values_.end())
    throw InputError{ErrorCode::missing_setting, formatted("{}=... is needed and was not given", key)};
  return found->second;
}

std::int64_t Settings::integer(std::string_view key, std::int64_t least, std::int64_t most) const {
  const std::string& digits = text(key);
  const auto value = parse_whole(digits);
  if (!value || *value < least || *value > most)
    throw InputError{
        value ? ErrorCode::out_of_range : ErrorCode::bad_number,
        formatted("{} is {}; it must be a whole number from {} to the limit of {}", key, quote(digits), least, most)};
  return static_cast<std::int64_t>(*value);
}

std::size_t Settings::choice(std::string_view key, const std::vector<std::string>& choices) const {
  const auto found = std::ranges::find(choices, lower_case(text(key)));
  if (found == choices.end()) throw InputError{ErrorCode::unknown_choice, unknown_name(key, text(key), choices)};
  return static_cast<std::size_t>(found - choices.begin());
}

}  // namespace seedjudge
