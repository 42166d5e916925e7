#include "contest/store/rounds.hpp"

#include "common/text/format.hpp"
#include "contest/refusal.hpp"
#include "contest/store/jobs.hpp"
#include "runs/store/manifest.hpp"

namespace seedjudge::contest {

Round add_round(Database& database, Round round) {
  database.run(
      "DELETE FROM jobs WHERE instance_values ISNULL AND round IN (SELECT id FROM rounds WHERE board = ? AND "
      "is_final >= ?)",
      round.board, std::int64_t{round.is_final});
  database.run("INSERT INTO rounds (board, is_final, terms, seed, hardware, started) VALUES (?, ?, ?, ?, ?, ?)",
               round.board, std::int64_t{round.is_final}, text_of(round.terms), round.seed.hex(), round.hardware,
               round.started);
  round.id = database.last_id();
  return round;
}

Round round_numbered(Database& database, std::int64_t id) {
  Rows row = database.query("SELECT board, is_final, terms, seed, hardware, started FROM rounds WHERE id = ?", id);
  if (!row.next())
    throw MachineError{ErrorCode::database_error, formatted("the contest's database lacks round {}", id)};
  return {id,
          row.text(0),
          row.integer(1) != 0,
          parse_terms(row.text(2)),
          Seed::from_text(row.text(3)),
          row.optional_text(4),
          row.instant(5)};
}

std::optional<Round> main_round_of(Database& database, const std::string& board) {
  const auto id = database.number("SELECT max(id) FROM rounds WHERE board = ? AND is_final = 0", board);
  return id ? std::optional{round_numbered(database, *id)} : std::nullopt;
}

std::optional<Round> final_round_of(Database& database, const std::string& board) {
  const auto id = database.number(
      "SELECT id FROM rounds WHERE id = (SELECT max(id) FROM rounds WHERE board = ?) AND is_final", board);
  return id ? std::optional{round_numbered(database, *id)} : std::nullopt;
}

RoundProgress progress_of(Database& database, std::int64_t round) {
  Rows row =
      database.query("SELECT count(*), count(instance_values), count(finished) FROM jobs WHERE round = ?", round);
  row.next();
  return {row.integer(0), row.integer(1), row.integer(2) - row.integer(1)};
}

std::int64_t add_entry(Database& database, StoredAttempt attempt, std::string_view request_key,
                       const StoredSource& source) {
  const Round round = main_round_of(database, attempt.board).value();
  attempt.nonces = attempt.counted = round.terms.hidden.size();
  attempt.status = Status::queued;
  const std::int64_t id = add_attempt(database, attempt, request_key);
  database.run("INSERT INTO sources VALUES (?, ?, ?, ?, ?, ?)", id, source.upload,
               source.hash ? std::optional{source.hash->hex()} : std::nullopt, source.solver.built_in,
               line_of(json_of(source.solver.settings)), name_of(source.solver.device));
  add_job(database, round.id, id, 0, round.terms.hidden.nonces);
  return id;
}

StoredSource source_of(Database& database, std::int64_t attempt) {
  Rows row = database.query("SELECT built_in, settings, device, upload, hash FROM sources WHERE attempt = ?", attempt);
  if (!row.next())
    throw Refusal{
        HttpStatus::conflict, ErrorCode::wrong_kind,
        formatted("attempt {} is not on a judged board, so it has no source", attempt_numbered(database, attempt).id)};
  return {{row.text(0), settings_in(parse_object(row.text(1))),
           row.text(2) == name_of(Device::gpu) ? Device::gpu : Device::cpu},
          row.optional_text(3),
          runs::parse_digest(row.text(4))};
}

std::filesystem::path source_archive_of(Store& store, std::int64_t attempt) {
  const auto upload = store.read([&](Database& database) { return source_of(database, attempt).upload; });
  if (!upload)
    throw Refusal{HttpStatus::not_found, ErrorCode::not_found,
                  formatted("attempt {} is a built-in solver, so it has no source", attempt)};
  return store.folder().uploads() / *upload;
}

std::optional<std::int64_t> choice_of(Database& database, const std::string& board, std::int64_t entrant) {
  return database.number("SELECT attempt FROM choices WHERE board = ? AND entrant = ?", board, entrant);
}

std::vector<std::string> given_up_in(Database& database, std::int64_t round) {
  Rows rows = database.query(
      "SELECT DISTINCT name FROM jobs JOIN entrants ON entrants.id = entrant WHERE round = ? AND finished NOTNULL AND "
      "instance_values ISNULL AND entrant > 0 AND disqualified ISNULL ORDER BY name",
      round);
  std::vector<std::string> names;
  while (rows.next()) names.push_back(rows.text(0));
  return names;
}

RoundValues values_in_round(Database& database, std::int64_t round, std::int64_t attempt) {
  Rows rows = database.query(
      "SELECT instance_values FROM jobs WHERE attempt = ? AND round = ? AND instance_values NOTNULL "
      "ORDER BY first_nonce",
      attempt, round);
  RoundValues found;
  while (rows.next()) {
    const Json leg = Json::parse(rows.text(0));
    found.legs.push_back(leg.size());
    for (const Json& value : leg)
      found.values.push_back(value.is_null() ? std::nullopt : std::optional{value.get<double>()});
  }
  return found;
}

std::vector<ScoredAttempt> scored_entries_of(Database& database, const Round& round, std::int64_t entrant) {
  Rows rows = database.query(
      "SELECT id, solver, registered FROM attempts INDEXED BY attempts_of_entrant WHERE board = ? AND entrant = ? "
      "ORDER BY id",
      round.board, entrant);
  std::vector<ScoredAttempt> attempts;
  while (rows.next())
    attempts.push_back({.id = rows.integer(0),
                        .solver = rows.text(1),
                        .time = rows.instant(2),
                        .values = values_in_round(database, round.id, rows.integer(0)).values});
  return attempts;
}

std::vector<Judging> judgings_of(Database& database, std::int64_t attempt) {
  Rows rows = database.query(
      "SELECT round, report FROM jobs JOIN reports ON job = id WHERE attempt = ? ORDER BY round, first_nonce", attempt);
  std::vector<Judging> judgings;
  while (rows.next()) {
    if (judgings.empty() || judgings.back().round.id != rows.integer(0))
      judgings.push_back({round_numbered(database, rows.integer(0))});
    JobReport leg = report_in(parse_object(rows.text(1)));
    JobReport& whole = judgings.back().report;
    judgings.back().machines.insert(judgings.back().machines.end(), leg.hidden.size(), leg.machine);
    leg.hidden.insert(leg.hidden.begin(), whole.hidden.begin(), whole.hidden.end());
    if (whole.failure) leg.failure = whole.failure;
    whole = std::move(leg);
  }
  return judgings;
}

}  // namespace seedjudge::contest
