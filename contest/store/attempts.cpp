#include "contest/store/attempts.hpp"

#include <algorithm>
#include <array>

#include "common/text/format.hpp"
#include "common/text/user_text.hpp"
#include "contest/refusal.hpp"
#include "runs/store/format.hpp"

namespace seedjudge::contest {
namespace {

constexpr std::array<std::string_view, 9> status_names{"open",     "committed", "verifying", "queued",  "running",
                                                       "accepted", "rejected",  "abandoned", "annulled"};
constexpr std::array<std::string_view, 5> state_names{"wanted", "queued", "valid", "rejected", "unverifiable"};

constexpr std::string_view select_attempts =
    "SELECT attempts.id, entrant, name, board, solver, seed, first_nonce, nonces, counted, status, root, registered, "
    "committed, finished, deadline, revision FROM attempts JOIN entrants ON entrants.id = entrant ";

template <class Enum>
Enum stored_enum(std::span<const std::string_view> names, const std::string& name) {
  const auto found = std::ranges::find(names, name);
  if (found == names.end())
    throw MachineError{ErrorCode::database_error,
                       formatted("the contest's database holds an unknown state {}", quote(name))};
  return static_cast<Enum>(found - names.begin());
}

StoredAttempt attempt_in(const Rows& row) {
  return {.id = row.integer(0),
          .entrant = Entrant{row.integer(1), row.integer(1) == baselines_entrant ? "baseline" : row.text(2)},
          .board = row.text(3),
          .solver = row.text(4),
          .seed = row.is_null(5) ? std::nullopt : std::optional{Seed::from_text(row.text(5))},
          .first_nonce = row.integer(6),
          .nonces = row.integer(7),
          .counted = row.integer(8),
          .status = stored_enum<Status>(status_names, row.text(9)),
          .root = runs::parse_digest(row.text(10)),
          .registered = row.instant(11),
          .committed = row.optional_instant(12),
          .finished = row.optional_instant(13),
          .deadline = row.optional_instant(14),
          .revision = row.integer(15)};
}

/// Reads a row whose columns from `first` on are a result's state, quality and time.
std::optional<double> value_in(const Rows& row, int first, const Board& board) {
  if (row.text(first) != name_of(ResultState::valid)) return std::nullopt;
  if (board.kind == BoardKind::timed) return -Seconds{Duration{row.integer(first + 2)}}.count();
  return oriented(row.real(first + 1), board.better);
}

bool has_challenge_folder(Database& database, std::int64_t attempt) {
  Rows row = database.query("SELECT definition FROM boards JOIN attempts ON board = name WHERE id = ?", attempt);
  return row.next() && !challenge_hash_in(pieces_of(row.text(0), " ").at(1)).empty();
}

/// Reads a row that begins with a result's nonce, state, upload, time and record.
StoredResult result_in(const Rows& row) {
  StoredResult result{row.integer(0), stored_enum<ResultState>(state_names, row.text(1)), row.text(2)};
  if (!row.is_null(3)) result.time = Duration{row.integer(3)};
  if (!row.is_null(4)) result.record = std::get<runs::RecordLine>(runs::parse_line(row.text(4))).record;
  return result;
}

}  // namespace

std::string_view name_of(Status status) { return status_names[static_cast<std::size_t>(status)]; }

std::string_view name_of(ResultState state) { return state_names[static_cast<std::size_t>(state)]; }

std::int64_t add_attempt(Database& database, const StoredAttempt& attempt, std::string_view request_key) {
  database.run(
      "INSERT INTO attempts (entrant, request_key, board, solver, seed, first_nonce, nonces, counted, registered, "
      "status, revision) VALUES (?, ?, ?, ?, ?, ?, ?, ?, ?, '', 0)",
      attempt.entrant.id, request_key, attempt.board, attempt.solver,
      attempt.seed ? std::optional{attempt.seed->hex()} : std::nullopt, attempt.first_nonce, attempt.nonces,
      attempt.counted, attempt.registered);
  const std::int64_t id = database.last_id();
  set_status(database, id, attempt.status, attempt.registered, attempt.deadline);
  return id;
}

void set_status(Database& database, std::int64_t attempt, Status status, Instant now, std::optional<Instant> deadline) {
  database.run("UPDATE attempts SET status = ?, finished = ?, deadline = ? WHERE id = ?", name_of(status),
               status >= Status::accepted ? std::optional{now} : std::nullopt, deadline, attempt);
  note_change(database, attempt);
}

void note_change(Database& database, std::int64_t attempt) {
  database.run(
      "UPDATE attempts SET revision = 1 + (SELECT max(revision) FROM attempts AS others "
      "WHERE others.board = attempts.board) WHERE id = ?",
      attempt);
}

void settle(Database& database, std::int64_t attempt, Instant now) {
  const Status status = attempt_numbered(database, attempt).status;
  const auto any = [&](ResultState state) {
    return database.number("SELECT 1 FROM results WHERE attempt = ? AND state = ?", attempt, name_of(state));
  };
  if (status == Status::abandoned || any(ResultState::wanted)) return;
  Status next = Status::verifying;
  if (!any(ResultState::queued))
    next = any(ResultState::rejected) || any(ResultState::unverifiable) ? Status::rejected : Status::accepted;
  // A challenge folder's verifier that fails is the organiser's to mend, and its failure is no verdict.
  if (next == Status::rejected && any(ResultState::unverifiable) && has_challenge_folder(database, attempt))
    next = Status::annulled;
  if (next != status) set_status(database, attempt, next, now);
}

StoredAttempt attempt_numbered(Database& database, std::int64_t id) {
  Rows rows = database.query(formatted("{}WHERE attempts.id = ?", select_attempts), id);
  if (!rows.next())
    throw Refusal{HttpStatus::not_found, ErrorCode::no_such_attempt, formatted("there is no attempt {}", id)};
  return attempt_in(rows);
}

std::optional<StoredAttempt> attempt_with_key(Database& database, const Entrant& entrant,
                                              std::string_view request_key) {
  Rows rows =
      database.query(formatted("{}WHERE entrant = ? AND request_key = ?", select_attempts), entrant.id, request_key);
  return rows.next() ? std::optional{attempt_in(rows)} : std::nullopt;
}

std::vector<StoredAttempt> list_attempts(Database& database, const AttemptFilter& filter) {
  Rows rows = database.query(
      formatted("{}WHERE board = ?1 AND attempts.id < ?2 {}{}ORDER BY attempts.id DESC LIMIT ?3", select_attempts,
                filter.entrant ? "AND name = ?4 " : "", filter.with_disqualified ? "" : "AND disqualified ISNULL "),
      filter.board, filter.before.value_or(INT64_MAX), filter.limit, filter.entrant);
  std::vector<StoredAttempt> attempts;
  while (rows.next()) attempts.push_back(attempt_in(rows));
  return attempts;
}

std::vector<StoredResult> results_of(Database& database, std::int64_t attempt) {
  Rows rows = database.query(
      "SELECT nonce, state, upload, microseconds, record FROM results LEFT JOIN verdicts USING (attempt, nonce) "
      "WHERE attempt = ? ORDER BY nonce",
      attempt);
  std::vector<StoredResult> results;
  while (rows.next()) results.push_back(result_in(rows));
  return results;
}

std::map<Instant, std::vector<StoredResult>> earlier_results_of(Database& database, std::int64_t attempt) {
  Rows rows = database.query(
      "SELECT nonce, state, '', microseconds, record, replaced FROM earlier_verdicts WHERE attempt = ? "
      "ORDER BY replaced, nonce",
      attempt);
  std::map<Instant, std::vector<StoredResult>> results;
  while (rows.next()) results[rows.instant(5)].push_back(result_in(rows));
  return results;
}

std::vector<ScoredAttempt> scored_attempts_of(Database& database, const Board& board, std::int64_t entrant) {
  Rows rows = database.query(
      "SELECT id, solver, first_nonce, counted, status, registered, finished, state, quality, microseconds "
      "FROM attempts INDEXED BY attempts_of_entrant LEFT JOIN results ON attempt = id "
      "WHERE board = ? AND entrant = ? ORDER BY id",
      board.name, entrant);
  std::vector<ScoredAttempt> attempts;
  while (rows.next()) {
    const auto status = stored_enum<Status>(status_names, rows.text(4));
    if (attempts.empty() || attempts.back().id != rows.integer(0)) {
      ScoredAttempt& scored = attempts.emplace_back(ScoredAttempt{rows.integer(0), rows.text(1), rows.integer(2)});
      if (!rows.is_null(6)) scored.time = rows.instant(board.kind == BoardKind::fixed ? 5 : 6);
      scored.abandoned = status == Status::abandoned;
      scored.annulled = status == Status::annulled;
      if (scored.abandoned) scored.values.resize(rows.integer(3));
    }
    if (status == Status::accepted || status == Status::rejected)
      attempts.back().values.push_back(value_in(rows, 7, board));
  }
  return attempts;
}

}  // namespace seedjudge::contest
