#include "arena/contest/wire.hpp"

#include "common/error.hpp"
#include "common/text.hpp"
#include "verifier/receipts/seal.hpp"

namespace seedjudge::contest {

std::string line_of(const Json& json) {
  return json.dump(/*indent=*/-1, ' ', /*ensure_ascii=*/true, Json::error_handler_t::replace) + '\n';
}

std::string document_of(const Json& fields) {
  Json json{{"format", api_format}};
  json.update(fields);
  return line_of(json);
}

Json parse_object(std::string_view text) {
  static constexpr int deepest = 8;
  const auto limit_depth = [](int depth, Json::parse_event_t /*event*/, Json& /*value*/) {
    if (depth > deepest) throw InputError{concat("the JSON is nested more than ", deepest, " deep")};
    return true;
  };
  Json json = Json::parse(text, limit_depth, /*allow_exceptions=*/false);
  if (!json.is_object()) throw InputError{concat("expected a JSON object, but found ", quote(text))};
  return json;
}

Digest digest_in(std::string_view what, std::string_view hex) {
  const auto digest = receipts::parse_digest(lower_case(hex));
  if (!digest) throw InputError{concat(what, " is ", quote(hex), "; it must be 64 hex digits")};
  return *digest;
}

}  // namespace seedjudge::contest
