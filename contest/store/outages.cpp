#include "contest/store/outages.hpp"

#include <algorithm>

#include "common/report/statistics.hpp"
#include "common/text/format.hpp"

namespace seedjudge::contest {
namespace {

/// After an outage this long, an entrant may have stopped waiting.
constexpr std::chrono::minutes discouraging_outage{1};

constexpr std::string_view running_solves =
    " WHERE stopped ISNULL AND attempt IN (SELECT id FROM attempts WHERE deadline NOTNULL)";

}  // namespace

void make_up_for_outage(Database& database, const ContestRules& rules, Instant from, Instant to) {
  database.run(formatted("UPDATE laps SET lost = lost + max(0, ?2 - max(?1, started)){}", running_solves), from, to);
  if (to - from >= long_outage)
    while (const auto id =
               database.number("SELECT id FROM attempts WHERE deadline BETWEEN ? AND ? AND root ISNULL", from, to))
      set_status(database, *id, Status::annulled, to);
  database.run("UPDATE attempts SET excused = 1 WHERE deadline BETWEEN ? AND ?", from,
               to - from >= discouraging_outage ? Instant::max() : to);
  // A committed attempt's solutions can no longer change, so it can safely get its whole upload time again.
  for (const Board& board : rules.boards)
    database.run("UPDATE attempts SET deadline = ? WHERE deadline BETWEEN ? AND ? AND +board = ? AND root NOTNULL",
                 from + board.upload_time, from, to, board.name);
  database.run(
      "UPDATE attempts SET deadline = deadline + max(0, ?2 - max(?1, coalesce(committed, registered))) "
      "WHERE deadline >= ?1",
      from, to);
}

void make_up_for_turning_away(Database& database, std::int64_t entrant, Instant from, Instant to) {
  database.run(formatted("UPDATE laps SET lost = lost + ?{} AND (SELECT entrant FROM attempts WHERE id = attempt) = ?",
                         running_solves),
               (to - from).count(), entrant);
  database.run("UPDATE attempts SET deadline = max(deadline, ?), excused = 1 WHERE deadline >= ? AND +entrant = ?", to,
               from, entrant);
}

void move_with_the_clock(Database& database, Duration step) {
  database.run(formatted("UPDATE laps SET started = started + ?{}", running_solves), step.count());
  database.run(
      "UPDATE attempts SET deadline = deadline + ?1, registered = registered + ?1, committed = committed + ?1 "
      "WHERE deadline NOTNULL",
      step.count());
  database.run("UPDATE queue SET not_before = not_before + ? WHERE not_before > 0", step.count());
}

std::optional<std::vector<Duration>> solve_times(Database& database, std::int64_t attempt) {
  constexpr double tolerated_share = 0.1;
  std::vector<std::pair<Duration, Duration>> bounds;
  std::vector<double> undisturbed;
  Rows timed_solves =
      database.query("SELECT stopped - started, lost FROM laps WHERE attempt = ? ORDER BY nonce", attempt);
  while (timed_solves.next()) {
    const Duration whole{timed_solves.integer(0)};
    const Duration lost = std::min(Duration{timed_solves.integer(1)}, whole);
    bounds.emplace_back(whole - lost, whole);
    if (lost <= tolerated_share * whole) undisturbed.push_back((whole - lost).count());
  }
  if (undisturbed.empty() || 2 * undisturbed.size() < bounds.size()) return std::nullopt;

  const Duration typical{std::llround(statistics::median(undisturbed))};
  std::vector<Duration> times;
  times.reserve(bounds.size());
  for (const auto& [least, most] : bounds) times.push_back(std::clamp(typical, least, most));
  return times;
}

}  // namespace seedjudge::contest
