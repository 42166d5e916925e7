#include "contest/server/routes.hpp"

#include "common/text/format.hpp"
#include "common/text/user_text.hpp"

namespace seedjudge::contest {

namespace {

Refusal lack_of_token(const Call& call, std::string_view wanted) {
  if (call.token.empty())
    return {HttpStatus::unauthorized, ErrorCode::no_token,
            formatted("this needs {} token: send 'Authorization: Bearer TOKEN'", wanted)};
  return {HttpStatus::forbidden, ErrorCode::not_yours,
          formatted("this needs {} token, and yours is for the role of {}", wanted,
                    name_of(call.staff ? call.staff->role : Role::entrant))};
}

}  // namespace

Edition::Edition(const ContestRules& in_force, Store& store) : rules{in_force}, rate_limit{rules.requests_per_second} {
  for (const Board& board : rules.boards) standings.try_emplace(board.name, board, store);
}

bool Call::may_read_all_of(const StoredAttempt& attempt) const {
  return is(Role::organiser) || (viewer && viewer->id == attempt.entrant.id);
}

const Entrant& Call::entrant() const {
  if (!viewer) throw lack_of_token(*this, "an entrant's");
  return *viewer;
}

const Entrant& Call::submitter() const {
  if (const auto& reason = entrant().disqualified)
    throw Refusal{HttpStatus::forbidden, ErrorCode::disqualified,
                  formatted("the organiser has disqualified you{}{}", reason->empty() ? "" : ": ", *reason)};
  return entrant();
}

const StaffMember& Call::staff_in(Role role) const {
  if (!is(role)) throw lack_of_token(*this, role == Role::worker ? "a worker's" : "an organiser's");
  return *staff;
}

StoredAttempt Call::own_attempt() const {
  StoredAttempt named =
      store().read([id = number("attempt")](Database& database) { return attempt_numbered(database, id); });
  if (!may_read_all_of(named) && entrant().id != named.entrant.id)
    throw Refusal{HttpStatus::forbidden, ErrorCode::not_yours, formatted("attempt {} is another entrant's", named.id)};
  return named;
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
  return store().read([&](Database& database) {
    return std::pair{attempt_numbered(database, id), results_of(database, id)};
  });
}

std::vector<StoredAttempt> Call::attempts(std::int64_t limit) const {
  const AttemptFilter filter{board().name, optional_text("entrant"), optional_number("before"), limit};
  return store().read([&](Database& database) { return list_attempts(database, filter); });
}

Board Call::in_force(const Board& board) const {
  Board current = contest.referee.in_force(board);
  current.penalty_score = leaderboard(board)->penalty_score();
  return current;
}

Board Call::for_viewer(const Board& board) const {
  if (!viewer) return in_force(board);
  return store().read([&, current = in_force(board)](Database& database) {
    Board own = current;
    own.closes = contest.referee.extended(database, board, viewer->id).closes;
    return own;
  });
}

bool Call::is_open_to_viewer(const Board& board) const {
  return for_viewer(board).phase(contest.referee.now()) == Phase::open;
}

bool Call::is_closed_to_all(const Board& board) const {
  const Board latest =
      store().read([&](Database& database) { return contest.referee.extended(database, board, std::nullopt); });
  return latest.phase(contest.referee.now()) == Phase::closed;
}

std::shared_ptr<const Leaderboard> Call::leaderboard(const Board& of) const {
  return edition.standings.at(of.name).current(!token.empty() ? Standings::Freshness::exact
                                                              : Standings::Freshness::recent);
}

}  // namespace seedjudge::contest
