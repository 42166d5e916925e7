#pragma once

#include "contest/http/server.hpp"
#include "contest/referee/referee.hpp"
#include "contest/referee/standings.hpp"

namespace seedjudge::contest {

/// What the routes work on.
struct Contest {
  Referee& referee;
  std::map<std::string, Standings>& standings;
  std::function<void()> wake_verifiers;
};

/// A request that has found its route.
struct Call {
  const Contest& contest;
  const HttpRequest& request;
  /// The query parameters, and the values of the names in the route's path.
  std::map<std::string, std::string> values;
  std::optional<Entrant> viewer;

  /// These throw a Refusal, or an InputError for a malformed value.
  [[nodiscard]] const Entrant& entrant() const;
  [[nodiscard]] std::optional<std::string> optional_text(const std::string& name) const;
  [[nodiscard]] std::string text(const std::string& name) const;
  [[nodiscard]] std::optional<std::int64_t> optional_number(const std::string& name) const;
  [[nodiscard]] std::int64_t number(const std::string& name) const;
  [[nodiscard]] const Board& board() const { return contest.referee.board(text("board")); }
  /// The attempt that the path names, with its results, read in one transaction.
  [[nodiscard]] std::pair<StoredAttempt, std::vector<StoredResult>> attempt() const;
  /// The board's attempts that match the query.
  [[nodiscard]] std::vector<StoredAttempt> attempts(std::int64_t limit) const;

  [[nodiscard]] Phase phase(const Board& of) const { return contest.referee.phase(of); }
  /// The board with the closing time and the penalty score that are in force.
  [[nodiscard]] Board in_force(const Board& board) const;
  /// A signed-in entrant gets an up-to-date leaderboard, which shows their latest verdict.
  [[nodiscard]] std::shared_ptr<const Leaderboard> leaderboard(const Board& of) const;
};

struct Route {
  std::string_view method;
  std::string_view path;  ///< With "{name}" for a piece that varies.
  HttpResponse (*answer)(const Call&);
};

std::vector<Route> api_routes();
std::vector<Route> page_routes();

/// A refusal as an HTML page.
std::string refusal_page(const Call& call, const Refusal& refusal);

}  // namespace seedjudge::contest
