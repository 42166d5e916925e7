#include "contest/server/routes.hpp"

#include "common/text/format.hpp"
#include "common/text/user_text.hpp"

namespace seedjudge::contest {

const Entrant& Call::entrant() const {
  if (!viewer)
    throw Refusal{HttpStatus::unauthorized, ErrorCode::no_token,
                  "this needs a token: send 'Authorization: Bearer TOKEN'"};
  return *viewer;
}

std::optional<std::string> Call::optional_text(const std::string& name) const {
  const auto found = values.find(name);
  return found == values.end() || found->second.empty() ? std::nullopt : std::optional{found->second};
}

std::string Call::text(const std::string& name) const {
  if (auto value = optional_text(name)) return *value;
  throw InputError{ErrorCode::missing_argument, formatted("the query needs {}=...", name)};
}

std::optional<std::int64_t> Call::optional_number(const std::string& name) const {
  return optional_text(name) ? std::optional{number(name)} : std::nullopt;
}

std::int64_t Call::number(const std::string& name) const {
  const std::string digits = text(name);
  const std::int64_t value = parse_number<std::int64_t>(digits).value_or(-1);
  if (value < 0)
    throw InputError{ErrorCode::bad_number, formatted("{} is {}; it must be a whole number", name, quote(digits))};
  return value;
}

std::pair<StoredAttempt, std::vector<StoredResult>> Call::attempt() const {
  const std::int64_t id = number("attempt");
  return contest.referee.store().read([&](Database& database) {
    return std::pair{attempt_numbered(database, id), results_of(database, id)};
  });
}

std::vector<StoredAttempt> Call::attempts(std::int64_t limit) const {
  const AttemptFilter filter{board().name, optional_text("entrant"), optional_number("before"), limit};
  return contest.referee.store().read([&](Database& database) { return list_attempts(database, filter); });
}

Board Call::in_force(const Board& board) const {
  Board current = contest.referee.in_force(board);
  current.penalty_score = leaderboard(board)->penalty_score();
  return current;
}

std::shared_ptr<const Leaderboard> Call::leaderboard(const Board& of) const {
  return contest.standings.at(of.name).current(viewer ? Standings::Freshness::exact : Standings::Freshness::recent);
}

}  // namespace seedjudge::contest
