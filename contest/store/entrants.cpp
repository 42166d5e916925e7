#include "contest/store/entrants.hpp"

#include "common/error.hpp"
#include "common/seed.hpp"
#include "common/text.hpp"
#include "common/text/format.hpp"
#include "common/text/unicode.hpp"

namespace seedjudge::contest {
namespace {

/// A token is 256 random bits, so a fast hash without salt is enough.
std::string hash_of_token(std::string_view token) { return Sha256{}.add_text(token).finish().hex(); }

}  // namespace

std::string checked_name(std::string_view what, std::string_view name) {
  name = trim(name);
  if (name.empty() || name.size() > max_name_bytes || !is_plain_text(name))
    throw InputError{ErrorCode::bad_value,
                     formatted("{} is {}; it must be 1 to {} bytes of UTF-8, without control characters", what,
                               quote(name), max_name_bytes)};
  return std::string{name};
}

bool holds_token(Database& database, std::string_view name) {
  return database.number("SELECT 1 FROM entrants WHERE name = ? AND token_hash NOTNULL", trim(name)).has_value();
}

std::string issue_token(Database& database, std::string_view name) {
  std::string token = "sj_" + Seed::from_entropy().hex();
  database.run(
      "INSERT INTO entrants (name, token_hash) VALUES (?1, ?2) ON CONFLICT (name) DO UPDATE SET token_hash = ?2",
      checked_name("the entrant's name", name), hash_of_token(token));
  return token;
}

void revoke_token(Database& database, std::string_view name) {
  if (database.run("UPDATE entrants SET token_hash = NULL WHERE name = ?", trim(name)) == 0)
    throw InputError{ErrorCode::no_such_entrant,
                     formatted("there is no entrant {}; 'seedjudge contest entrants' lists them", quote(name))};
}

std::optional<Entrant> bearer_of(Database& database, std::string_view token) {
  Rows rows = database.query("SELECT id, name FROM entrants WHERE token_hash = ?", hash_of_token(token));
  if (!rows.next()) return std::nullopt;
  return Entrant{rows.integer(0), rows.text(1)};
}

std::vector<Entrant> all_entrants(Database& database) {
  std::vector<Entrant> entrants;
  for (Rows rows = database.query("SELECT id, name, token_hash FROM entrants ORDER BY name"); rows.next();)
    entrants.push_back({rows.integer(0), rows.text(1), !rows.is_null(2)});
  return entrants;
}

}  // namespace seedjudge::contest
