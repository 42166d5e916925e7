#include "contest/store/queue.hpp"

#include <algorithm>

#include "common/text/format.hpp"
#include "runs/store/format.hpp"

namespace seedjudge::contest {
namespace {

void end_task(Database& database, const QueuedSolution& task, ResultState state, const runs::Record& record,
              Instant now) {
  // Rejudging may have replaced the task while it ran.
  if (database.run("DELETE FROM queue WHERE id = ?", task.id) == 0) return;
  database.run("UPDATE results SET state = ?, quality = ? WHERE attempt = ? AND nonce = ?", name_of(state),
               record.judgement.verdict.quality, task.attempt.id, task.nonce);
  database.run("REPLACE INTO verdicts VALUES (?, ?, ?)", task.attempt.id, task.nonce,
               trim(runs::line_json(runs::RecordLine{record})));
  settle(database, task.attempt.id, now);
}

}  // namespace

Duration delay_after(std::int64_t starts) {
  constexpr std::int64_t free_starts = 2;
  constexpr std::int64_t most_doublings = 12;
  if (starts <= free_starts) return {};
  return std::chrono::seconds{std::int64_t{1} << std::min(starts - free_starts, most_doublings)};
}

void enqueue(Database& database, const StoredAttempt& attempt, std::int64_t nonce) {
  database.run("UPDATE results SET state = 'queued' WHERE attempt = ? AND nonce = ?", attempt.id, nonce);
  database.run(
      "INSERT INTO queue (attempt, nonce, entrant, turn) VALUES (?1, ?2, ?3, coalesce("
      "(SELECT max(turn) + 1 FROM queue WHERE entrant = ?3), (SELECT min(turn) FROM queue), 0))",
      attempt.id, nonce, attempt.entrant.id);
}

std::optional<QueuedSolution> start_task(Database& database, const ContestRules& rules,
                                         const std::map<std::int64_t, std::int64_t>& running, std::int64_t most_each,
                                         Instant now) {
  std::int64_t busiest = 0;
  std::map<std::int64_t, std::int64_t> tasks_of;
  for (const auto& [task, entrant] : running)
    if (++tasks_of[entrant] == most_each) busiest = entrant;

  Rows rows = database.query(
      "SELECT queue.id, attempt, nonce, upload, failures, starts, board, definition FROM queue "
      "CROSS JOIN results USING (attempt, nonce) CROSS JOIN attempts ON attempts.id = attempt "
      "CROSS JOIN boards ON boards.name = board "
      "WHERE not_before <= ? AND queue.entrant != ? ORDER BY turn",
      now, busiest);
  while (rows.next()) {
    // A board that is being rejudged waits until the server has its corrected rules.
    const Board* board = rules.find(rows.text(6));
    if (running.contains(rows.integer(0)) || board == nullptr || board->definition() != rows.text(7)) continue;
    QueuedSolution task{rows.integer(0), attempt_numbered(database, rows.integer(1)), rows.integer(2), rows.text(3),
                        rows.integer(4)};
    database.run("UPDATE queue SET starts = starts + 1, not_before = ? WHERE id = ?",
                 now + delay_after(rows.integer(5) + 1), task.id);
    return task;
  }
  return std::nullopt;
}

void finish_task(Database& database, const QueuedSolution& task, const runs::Record& record, Instant now) {
  end_task(database, task, record.valid() ? ResultState::valid : ResultState::rejected, record, now);
}

void fail_task(Database& database, const QueuedSolution& task, const std::string& cause, Instant now) {
  if (task.failures + 1 < max_failures) {
    database.run("UPDATE queue SET failures = failures + 1 WHERE id = ?", task.id);
    return;
  }
  runs::Record record{.unit = static_cast<std::uint64_t>(task.nonce), .outcome = "unverifiable"};
  record.judgement.verdict.rejection = {
      .code = record.outcome, .message = formatted("the verifier failed {} times; at last, {}", max_failures, cause)};
  end_task(database, task, ResultState::unverifiable, record, now);
}

/// `results` gives attempts and nonces.
static std::int64_t requeue(Database& database, Rows results, Instant now) {
  std::vector<std::pair<std::int64_t, std::int64_t>> found;
  while (results.next()) found.emplace_back(results.integer(0), results.integer(1));
  for (const auto& [attempt, nonce] : found) {
    database.run("DELETE FROM verdicts WHERE attempt = ? AND nonce = ?", attempt, nonce);
    enqueue(database, attempt_numbered(database, attempt), nonce);
    settle(database, attempt, now);
  }
  return std::ssize(found);
}

std::int64_t requeue_unverifiable(Database& database, Instant now) {
  return requeue(database, database.query("SELECT attempt, nonce FROM results WHERE state = 'unverifiable'"), now);
}

std::int64_t requeue_board(Database& database, const std::string& board, Instant now) {
  constexpr std::string_view of_board = "attempt IN (SELECT id FROM attempts WHERE board = ?1)";
  database.run(formatted("INSERT INTO earlier_verdicts SELECT attempt, ?2, nonce, state, microseconds, record "
                         "FROM results JOIN verdicts USING (attempt, nonce) WHERE {}",
                         of_board),
               board, now);
  database.run(formatted("DELETE FROM queue WHERE {}", of_board), board);
  return requeue(
      database,
      database.query(formatted("SELECT attempt, nonce FROM results WHERE upload NOTNULL AND {}", of_board), board),
      now);
}

std::int64_t queue_length(Database& database) { return database.number("SELECT count(*) FROM queue").value_or(0); }

}  // namespace seedjudge::contest
