#include "contest/store/entrants.hpp"

#include <array>

#include "common/error.hpp"
#include "common/seed.hpp"
#include "common/text.hpp"
#include "common/text/format.hpp"
#include "common/text/unicode.hpp"
#include "contest/refusal.hpp"
#include "contest/store/attempts.hpp"

namespace seedjudge::contest {
namespace {

/// A token is 256 random bits, so a fast hash without salt is enough.
std::string hash_of_token(std::string_view token) { return Sha256{}.add_text(token).finish().hex(); }

constexpr std::string_view select_entrants =
    "SELECT id, name, token_hash, disqualified, details FROM entrants WHERE id > 0 ";
constexpr std::string_view select_staff = "SELECT name, role, token_hash FROM staff ";

Entrant entrant_in(const Rows& row) {
  return {row.integer(0), row.text(1), !row.is_null(2), row.optional_text(3), row.text(4)};
}

StaffMember staff_member_in(const Rows& row) {
  return {row.text(0), row.text(1) == name_of(Role::organiser) ? Role::organiser : Role::worker, !row.is_null(2)};
}

std::optional<Role> role_of(Database& database, std::string_view name) {
  if (find_entrant(database, name)) return Role::entrant;
  Rows rows = database.query(formatted("{}WHERE name = ?", select_staff), trim(name));
  return rows.next() ? std::optional{staff_member_in(rows).role} : std::nullopt;
}

void rank_anew(Database& database, const Entrant& entrant) {
  for (const std::int64_t attempt :
       database.numbers("SELECT max(id) FROM attempts WHERE entrant = ? GROUP BY board", entrant.id))
    note_change(database, attempt);
}

Refusal no_such_entrant(std::string_view name) {
  return {HttpStatus::not_found, ErrorCode::no_such_entrant,
          formatted("there is no entrant {}; 'seedjudge contest entrants' lists them", quote(name))};
}

}  // namespace

std::string_view name_of(Role role) { return std::array{"entrant", "worker", "organiser"}[static_cast<int>(role)]; }

std::string checked_name(std::string_view what, std::string_view name) {
  name = trim(name);
  if (name.empty() || name.size() > max_name_bytes || !is_plain_text(name))
    throw InputError{ErrorCode::bad_value,
                     formatted("{} is {}; it must be 1 to {} bytes of UTF-8, without control characters", what,
                               quote(name), max_name_bytes)};
  return std::string{name};
}

bool holds_token(Database& database, std::string_view name) {
  return database
      .number(
          "SELECT 1 FROM entrants WHERE name = ?1 AND token_hash NOTNULL "
          "UNION SELECT 1 FROM staff WHERE name = ?1 AND token_hash NOTNULL",
          trim(name))
      .has_value();
}

std::string issue_token(Database& database, std::string_view name, Role role) {
  const std::string holder = checked_name(formatted("the {}'s name", name_of(role)), name);
  if (const Role taken = role_of(database, holder).value_or(role); taken != role)
    throw InputError{ErrorCode::duplicate, formatted("{} is the name of one of the {}s; choose another for the {}",
                                                     quote(holder), name_of(taken), name_of(role))};
  std::string token = "sj_" + Seed::from_entropy().hex();
  if (role == Role::entrant)
    database.run(
        "INSERT INTO entrants (name, token_hash) VALUES (?1, ?2) ON CONFLICT (name) DO UPDATE SET token_hash = ?2",
        holder, hash_of_token(token));
  else
    database.run("REPLACE INTO staff VALUES (?, ?, ?)", holder, name_of(role), hash_of_token(token));
  return token;
}

void revoke_token(Database& database, std::string_view name) {
  const auto role = role_of(database, name);
  if (!role) throw no_such_entrant(name);
  database.run(
      formatted("UPDATE {} SET token_hash = NULL WHERE name = ?", role == Role::entrant ? "entrants" : "staff"),
      trim(name));
}

std::optional<Entrant> bearer_of(Database& database, std::string_view token) {
  Rows rows = database.query(formatted("{}AND token_hash = ?", select_entrants), hash_of_token(token));
  return rows.next() ? std::optional{entrant_in(rows)} : std::nullopt;
}

std::optional<StaffMember> staff_bearer_of(Database& database, std::string_view token) {
  Rows rows = database.query(formatted("{}WHERE token_hash = ?", select_staff), hash_of_token(token));
  return rows.next() ? std::optional{staff_member_in(rows)} : std::nullopt;
}

std::optional<Entrant> find_entrant(Database& database, std::string_view name) {
  Rows rows = database.query(formatted("{}AND name = ?", select_entrants), trim(name));
  return rows.next() ? std::optional{entrant_in(rows)} : std::nullopt;
}

Entrant entrant_named(Database& database, std::string_view name) {
  if (auto found = find_entrant(database, name)) return *std::move(found);
  throw no_such_entrant(name);
}

std::vector<Entrant> all_entrants(Database& database) {
  std::vector<Entrant> entrants;
  for (Rows rows = database.query(formatted("{}ORDER BY name", select_entrants)); rows.next();)
    entrants.push_back(entrant_in(rows));
  return entrants;
}

std::vector<StaffMember> all_staff(Database& database) {
  std::vector<StaffMember> staff;
  for (Rows rows = database.query(formatted("{}ORDER BY name", select_staff)); rows.next();)
    staff.push_back(staff_member_in(rows));
  return staff;
}

void set_name(Database& database, const Entrant& entrant, std::string_view name) {
  if (lower_case(trim(name)) != lower_case(entrant.name) && role_of(database, name))
    throw InputError{ErrorCode::duplicate, formatted("the name {} is taken", quote(name))};
  database.run("UPDATE entrants SET name = ? WHERE id = ?", checked_name("the new name", name), entrant.id);
  rank_anew(database, entrant);
}

void set_disqualified(Database& database, const Entrant& entrant, const std::optional<std::string>& reason) {
  database.run("UPDATE entrants SET disqualified = ? WHERE id = ?", reason, entrant.id);
  rank_anew(database, entrant);
}

std::optional<Instant> extension_on(Database& database, const std::string& board, std::optional<std::int64_t> entrant) {
  Rows rows = database.query("SELECT max(closes) FROM extensions WHERE board = ?1 AND entrant = coalesce(?2, entrant)",
                             board, entrant);
  return rows.next() ? rows.optional_instant(0) : std::nullopt;
}

}  // namespace seedjudge::contest
