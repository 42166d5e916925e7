#include "contest/wire.hpp"

#include "common/error.hpp"
#include "common/text.hpp"
#include "common/text/format.hpp"
#include "runs/store/manifest.hpp"

namespace seedjudge::contest {

std::string line_of(const Json& json) {
  return json.dump(/*indent=*/-1, ' ', /*ensure_ascii=*/true, Json::error_handler_t::replace) + '\n';
}

std::string document_of(const Json& fields) { return line_of(with_format(api_format, fields)); }

Json parse_object(std::string_view text) {
  static constexpr int deepest = 8;
  const auto limit_depth = [](int depth, Json::parse_event_t /*event*/, Json& /*value*/) {
    if (depth > deepest)
      throw InputError{ErrorCode::limit_exceeded, formatted("the JSON is nested more than {} deep", deepest)};
    return true;
  };
  Json json = Json::parse(text, limit_depth, /*allow_exceptions=*/false);
  if (!json.is_object())
    throw InputError{ErrorCode::bad_json, formatted("expected a JSON object, but found {}", quote(text))};
  return json;
}

const Json& list_at(const Json& object, const char* key) {
  if (!object.contains(key) || !object[key].is_array())
    throw InputError{ErrorCode::bad_json, formatted("the JSON needs an array {}", quote(key))};
  return object[key];
}

Digest digest_in(std::string_view what, std::string_view hex) {
  const auto digest = runs::parse_digest(lower_case(hex));
  if (!digest)
    throw InputError{ErrorCode::bad_value, formatted("{} is {}; it must be 64 hex digits", what, quote(hex))};
  return *digest;
}

}  // namespace seedjudge::contest
