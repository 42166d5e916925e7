#pragma once

#include <nlohmann/json.hpp>

#include "common/error.hpp"
#include "common/quality.hpp"
#include "common/report/facts.hpp"
#include "common/settings.hpp"
#include "common/text.hpp"

// What reports, receipts and contests share in writing and reading JSON. It is slow to compile, so include it
// sparingly.
namespace seedjudge {

using Json = nlohmann::ordered_json;

/// The object with `format` as its first field. Every JSON document of ours starts so.
Json with_format(int version, const Json& fields);

inline Json json_of(const Facts& facts) {
  Json json = Json::object();
  for (const Fact& fact : facts) std::visit([&](const auto& value) { json[fact.name] = value; }, fact.value);
  return json;
}

/// With this, a quality can be assigned to JSON. A fraction reads back exactly.
inline void to_json(Json& json, const Quality& quality) {
  json = quality.is_whole() ? Json(std::int64_t{quality}) : Json(quality.number());
}

inline Json json_of(const Settings& settings) {
  Json json = Json::object();
  for (const auto& [key, value] : settings.values()) json[key] = value;
  return json;
}

/// These throw an InputError that names the key, if it is missing or holds another type.
inline std::string text_at(const Json& object, const char* key) {
  if (!object.contains(key) || !object[key].is_string())
    throw InputError{ErrorCode::bad_json, concat("the JSON needs a string ", quote(key))};
  return object[key];
}

inline std::int64_t integer_at(const Json& object, const char* key) {
  if (!object.contains(key) || !object[key].is_number_integer())
    throw InputError{ErrorCode::bad_json, concat("the JSON needs a whole number ", quote(key))};
  return object[key];
}

}  // namespace seedjudge
