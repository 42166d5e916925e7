#pragma once

#include <vector>

#include "contest/store/database.hpp"

// Who holds a token: entrants, and the organiser's staff.
namespace seedjudge::contest {

inline constexpr std::size_t max_name_bytes = 64;
/// The baselines' attempts belong to this entrant, who has no name and no token.
inline constexpr std::int64_t baselines_entrant = 0;

struct Entrant {
  std::int64_t id = 0;
  std::string name;
  bool has_token = true;
  std::optional<std::string> disqualified;  ///< The reason, which may be empty.
  std::string details;                      ///< The roster's other columns, as a JSON object.
};

enum class Role { entrant, worker, organiser };

std::string_view name_of(Role role);

struct StaffMember {
  std::string name;
  Role role = Role::worker;
  bool has_token = true;
};

/// An entrant's or a solver's name without its outer blanks. Any text will do that is UTF-8, short, and free of
/// characters that steer a terminal or the direction of writing. Throws InputError, calling it `what`.
std::string checked_name(std::string_view what, std::string_view name);

bool holds_token(Database& database, std::string_view name);
/// Adds the holder if need be. An earlier token of theirs stops working, and only the new one's hash is kept. Throws
/// InputError if the name is taken in another role.
std::string issue_token(Database& database, std::string_view name, Role role = Role::entrant);
/// An entrant's attempts stay on the record. Throws InputError if nobody has that name.
void revoke_token(Database& database, std::string_view name);

std::optional<Entrant> bearer_of(Database& database, std::string_view token);
std::optional<StaffMember> staff_bearer_of(Database& database, std::string_view token);
std::optional<Entrant> find_entrant(Database& database, std::string_view name);
/// Throws a Refusal if there is none.
Entrant entrant_named(Database& database, std::string_view name);
std::vector<Entrant> all_entrants(Database& database);
std::vector<StaffMember> all_staff(Database& database);

/// Throws InputError if another has that name.
void set_name(Database& database, const Entrant& entrant, std::string_view name);
/// Takes the entrant off every board or, without a reason, puts them back.
void set_disqualified(Database& database, const Entrant& entrant, const std::optional<std::string>& reason);

/// When the board closes for an entrant who has an extension. Without an entrant, it is the latest of those times.
std::optional<Instant> extension_on(Database& database, const std::string& board, std::optional<std::int64_t> entrant);

}  // namespace seedjudge::contest
