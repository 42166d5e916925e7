#pragma once

#include <vector>

#include "contest/store/database.hpp"

namespace seedjudge::contest {

inline constexpr std::size_t max_name_bytes = 64;

struct Entrant {
  std::int64_t id = 0;
  std::string name;
  bool has_token = true;
};

/// An entrant's or a solver's name without its outer blanks. Any text will do that is UTF-8, short, and free of
/// characters that steer a terminal or the direction of writing. Throws InputError, calling it `what`.
std::string checked_name(std::string_view what, std::string_view name);

bool holds_token(Database& database, std::string_view name);
/// Adds the entrant if need be. An earlier token of theirs stops working, and only the new one's hash is kept.
std::string issue_token(Database& database, std::string_view name);
/// The entrant's attempts stay on the record. Throws InputError if there is no such entrant.
void revoke_token(Database& database, std::string_view name);

std::optional<Entrant> bearer_of(Database& database, std::string_view token);
std::vector<Entrant> all_entrants(Database& database);

}  // namespace seedjudge::contest
