#pragma once

#include "contest/http/server.hpp"
#include "contest/referee/referee.hpp"
#include "contest/referee/standings.hpp"
#include "contest/server/rate_limit.hpp"
#include "contest/server/sessions.hpp"

namespace seedjudge::contest {

/// Writes a solver folder for entrants to start from.
using WriteStarter = std::function<void(const AnyChallenge&, Device, const std::filesystem::path& folder)>;

/// What the routes work on.
struct Contest {
  Referee& referee;
  std::function<void()> wake_verifiers;
  WriteStarter write_starter;
};

/// One version of the rules, with all that depends on it. A request sees one from its start to its end.
struct Edition {
  Edition(const ContestRules& in_force, Store& store);

  const ContestRules& rules;
  std::map<std::string, Standings> standings;
  RateLimit rate_limit;
};

/// A request that has found its route.
struct Call {
  const Contest& contest;
  Edition& edition;
  Sessions& sessions;
  const HttpRequest& request;
  std::optional<std::string> fault_of_rules;  ///< Why the contest file is not in force, if it is not.
  /// The query parameters, and the values of the names in the route's path.
  std::map<std::string, std::string> values;
  std::string token;  ///< It is empty, or belongs to one of the next two.
  std::optional<Entrant> viewer;
  std::optional<StaffMember> staff;

  [[nodiscard]] const ContestRules& rules() const { return edition.rules; }
  [[nodiscard]] Store& store() const { return contest.referee.store(); }
  [[nodiscard]] bool is(Role role) const { return staff && staff->role == role; }
  /// Whether the caller is the attempt's entrant or an organiser.
  [[nodiscard]] bool may_read_all_of(const StoredAttempt& attempt) const;

  /// These throw a Refusal, or an InputError for a malformed value.
  [[nodiscard]] const Entrant& entrant() const;
  /// The same for one who may submit.
  [[nodiscard]] const Entrant& submitter() const;
  [[nodiscard]] const StaffMember& staff_in(Role role) const;
  [[nodiscard]] std::optional<std::string> optional_text(const std::string& name) const;
  [[nodiscard]] std::string text(const std::string& name) const;
  [[nodiscard]] std::optional<std::int64_t> optional_number(const std::string& name) const;
  [[nodiscard]] std::int64_t number(const std::string& name) const;
  [[nodiscard]] const Board& board() const { return rules().board(text("board")); }
  /// The attempt that the path names, with its results, read in one transaction.
  [[nodiscard]] std::pair<StoredAttempt, std::vector<StoredResult>> attempt() const;
  /// That attempt alone, if the caller may read all of it.
  [[nodiscard]] StoredAttempt own_attempt() const;
  /// The board's attempts that match the query.
  [[nodiscard]] std::vector<StoredAttempt> attempts(std::int64_t limit) const;

  [[nodiscard]] Phase phase(const Board& of) const { return contest.referee.phase(of); }
  /// The board with the closing time and the penalty score that are in force.
  [[nodiscard]] Board in_force(const Board& board) const;
  /// The same with the caller's extension.
  [[nodiscard]] Board for_viewer(const Board& board) const;
  [[nodiscard]] bool is_open_to_viewer(const Board& board) const;
  /// Whether the board has closed even for those with an extension.
  [[nodiscard]] bool is_closed_to_all(const Board& board) const;
  /// A signed-in entrant gets an up-to-date leaderboard, which shows their latest verdict.
  [[nodiscard]] std::shared_ptr<const Leaderboard> leaderboard(const Board& of) const;
};

struct Route {
  std::string_view method;
  std::string_view path;  ///< With "{name}" for a piece that varies.
  HttpResponse (*answer)(const Call&);
  bool is_open_to_all = false;  ///< Even in a private contest.
};

std::vector<Route> api_routes();
std::vector<Route> staff_routes();
std::vector<Route> page_routes();

/// A refusal as an HTML page.
std::string refusal_page(const Call& call, const Refusal& refusal);

}  // namespace seedjudge::contest
