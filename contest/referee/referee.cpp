#include "contest/referee/referee.hpp"

#include <numeric>
#include <set>

#include "common/random.hpp"
#include "common/text/format.hpp"
#include "contest/referee/entries.hpp"
#include "contest/refusal.hpp"
#include "contest/source/source_files.hpp"
#include "contest/store/jobs.hpp"
#include "contest/store/outages.hpp"
#include "contest/store/queue.hpp"
#include "runs/store/manifest.hpp"

namespace seedjudge::contest {
namespace {

/// A crash between writing a file and recording it leaves the file behind.
void remove_unrecorded_uploads(Database& database, const std::filesystem::path& folder) {
  std::set<std::string> unrecorded;
  for (const auto& file : std::filesystem::directory_iterator{folder}) unrecorded.insert(file.path().filename());
  for (Rows rows = database.query(select_uploads); rows.next();) unrecorded.erase(rows.text(0));
  for (const std::string& name : unrecorded)
    if (Upload::is_name(name)) std::filesystem::remove(folder / name);
}

void require_open(const Board& board, Instant now) {
  if (board.phase(now) == Phase::upcoming)
    throw Refusal{HttpStatus::forbidden, ErrorCode::not_open,
                  formatted("board {} opens at {}", board.name, iso_text(*board.opens))};
  if (board.phase(now) == Phase::closed)
    throw Refusal{HttpStatus::gone, ErrorCode::late,
                  formatted("board {} closed at {}", board.name, iso_text(*board.closes))};
}

void refuse_answers_if_judged(const Board& board) {
  if (board.kind == BoardKind::judged)
    throw Refusal{HttpStatus::conflict, ErrorCode::wrong_kind,
                  formatted("board {} is a judged one, so it takes a solver's source and no answers", board.name)};
}

/// Checks now what would otherwise fail only after the wait for a worker.
Contender contender_of(const SourceFiles& files, const Board& board, const Settings& settings) {
  const SolverManifest manifest = manifest_of(files, board.challenge->name());
  std::ignore = settings.completed(manifest.settings, "setting");
  if (manifest.device == Device::gpu && board.terms.machine == cpu_machine)
    throw InputError{ErrorCode::conflicting_options,
                     formatted("solver.ini asks for a GPU, and board {} offers none", board.name)};
  return {"", settings, manifest.device};
}

void require_attempts_left(Database& database, const Entrant& entrant, const Board& board, Instant now) {
  constexpr std::chrono::days day{1};
  const std::int64_t limit = board.attempts_per_day * (board.kind == BoardKind::fixed ? board.instances : 1);
  Rows oldest = database.query(
      "SELECT registered FROM attempts WHERE board = ? AND entrant = ? AND registered > ? AND status != 'annulled' "
      "ORDER BY registered DESC LIMIT 1 OFFSET ?",
      board.name, entrant.id, now - day, limit - 1);
  if (!oldest.next()) return;
  const Instant next = oldest.instant(0) + day;
  throw Refusal{HttpStatus::too_many_requests, ErrorCode::daily_limit,
                formatted("board {} allows {} attempts a day; your next is at {}", board.name, limit, iso_text(next)),
                std::chrono::ceil<std::chrono::seconds>(next - now)};
}

StoredAttempt own_attempt(Database& database, const Entrant& entrant, std::int64_t id) {
  StoredAttempt attempt = attempt_numbered(database, id);
  if (attempt.entrant.id != entrant.id)
    throw Refusal{HttpStatus::forbidden, ErrorCode::not_yours, formatted("attempt {} is another entrant's", id)};
  return attempt;
}

void require_in_time(const StoredAttempt& attempt, Instant now) {
  if (attempt.status == Status::annulled)
    throw Refusal{HttpStatus::gone, ErrorCode::late,
                  formatted("attempt {} was annulled, as the server was out", attempt.id)};
  if (!attempt.deadline || now > *attempt.deadline)
    throw Refusal{HttpStatus::gone, ErrorCode::late, formatted("the deadline of attempt {} has passed", attempt.id)};
}

void require_nonce(std::int64_t nonce, std::int64_t count) {
  if (nonce < 0 || nonce >= count)
    throw Refusal{HttpStatus::not_found, ErrorCode::no_such_nonce,
                  formatted("there is no nonce {}; they go from 0 to {}", nonce, count - 1)};
}

void require_root_of_timed_solves(Database& database, const StoredAttempt& attempt, const Digest& root) {
  std::vector<Digest> hashes;
  Rows timed_solves =
      database.query("SELECT file_hash FROM laps WHERE attempt = ? AND stopped NOTNULL ORDER BY nonce", attempt.id);
  while (timed_solves.next()) hashes.push_back(runs::parse_digest(timed_solves.text(0)).value());
  if (std::ssize(hashes) < attempt.nonces)
    throw Refusal{HttpStatus::conflict, ErrorCode::laps_missing,
                  formatted("only {} of the {} timed solves have been stopped", hashes.size(), attempt.nonces)};
  if (commitment_root(hashes) != root)
    throw Refusal{HttpStatus::conflict, ErrorCode::wrong_root,
                  "the root is not that of the hashes which stopped the timed solves"};
}

/// `times` is empty unless the board is timed.
void draw_sample(Database& database, const StoredAttempt& attempt, std::span<const Duration> times) {
  std::vector<std::int64_t> nonces(attempt.nonces);
  std::iota(nonces.begin(), nonces.end(), 0);
  Random{Seed::from_entropy().word(0)}.shuffle(std::span{nonces});
  for (const std::int64_t nonce : std::span{nonces}.first(attempt.counted))
    database.run("INSERT INTO results (attempt, nonce, state, microseconds) VALUES (?, ?, 'wanted', ?)", attempt.id,
                 nonce, times.empty() ? std::nullopt : std::optional{times[nonce].count()});
}

void keep(Database& database, const Entrant& entrant, Upload& upload, const Body& body) {
  database.run("UPDATE entrants SET stored_bytes = stored_bytes + ? WHERE id = ?", body.bytes, entrant.id);
  // This comes before the commit, since a commit that reports a fault may have reached the disk all the same.
  upload.keep();
}

void accept(Database& database, const StoredAttempt& attempt, std::int64_t nonce, Upload& upload, const Body& body,
            Instant now) {
  database.run("UPDATE results SET upload = ? WHERE attempt = ? AND nonce = ?", upload.name(), attempt.id, nonce);
  enqueue(database, attempt, nonce);
  settle(database, attempt.id, now);
  keep(database, attempt.entrant, upload, body);
}

}  // namespace

void require_not_redefined(Database& database, const Board& board) {
  Rows stored = database.query(
      "SELECT definition FROM boards WHERE name = ?1 AND EXISTS (SELECT 1 FROM attempts WHERE board = ?1)", board.name);
  if (stored.next() && stored.text(0) != board.definition())
    throw InputError{
        ErrorCode::board_changed,
        formatted("board {} has attempts, which were made on \"{}\", but it is now \"{}\"; undo the change, give "
                  "the board a new name, or run 'seedjudge contest rejudge {}'",
                  board.name, stored.text(0), board.definition(), board.name)};
}

void record_definition(Database& database, const Board& board) {
  database.run(
      "INSERT INTO boards VALUES (?1, ?2) ON CONFLICT (name) DO UPDATE SET definition = ?2 WHERE definition != ?2",
      board.name, board.definition());
}

Referee::Referee(const ContestRules& rules, Store& store, Clock clock)
    : adopted_{rules}, store_{store}, time_{adopted_.front(), store, std::move(clock)} {
  store_.write([&](Database& database) {
    remove_unrecorded_uploads(database, store_.folder().uploads());
    renew_all_leases(database, current_instant());
  });
  adopt(rules);
}

const ContestRules& Referee::adopt(const ContestRules& rules) {
  const bool is_first = rules_ == nullptr;
  rules_ = &adopted_.emplace_back(store_.write([&](Database& database) {
    for (const Board& board : rules.boards) {
      require_not_redefined(database, board);
      record_definition(database, board);
      if (board.kind == BoardKind::judged) open_judged_board(database, board, store_.folder(), current_instant());
    }
    return with_terms_in_force(rules, database, store_.folder());
  }));
  if (!is_first) time_.adopt(*rules_);
  return *rules_;
}

Board Referee::extended(Database& database, const Board& board, std::optional<std::int64_t> entrant) const {
  Board own = in_force(board);
  if (own.closes) own.closes = std::max(own.closes, extension_on(database, board.name, entrant));
  return own;
}

Board Referee::in_force(Board board) const {
  board.closes = time_.closes(board);
  return board;
}

Phase Referee::phase(const Board& board) const {
  const Instant time = now();
  const Phase by_the_rules = board.phase(time);
  return by_the_rules == Phase::closed ? in_force(board).phase(time) : by_the_rules;
}

std::optional<Seed> Referee::visible_seed(const StoredAttempt& attempt, const std::optional<Entrant>& viewer) const {
  const BoardKind kind = board(attempt.board).kind;
  if (kind == BoardKind::fixed || attempt.finished) return attempt.seed;
  // On a timed board the seed would give away the instances whose clocks have not started.
  const bool too_early = kind == BoardKind::timed && attempt.status == Status::open;
  return viewer && viewer->id == attempt.entrant.id && !too_early ? attempt.seed : std::nullopt;
}

StoredAttempt Referee::register_attempt(const Entrant& entrant, const AttemptRequest& registration) {
  const Board& chosen = board(registration.board);
  refuse_answers_if_judged(chosen);
  if (chosen.kind == BoardKind::fixed)
    throw Refusal{HttpStatus::conflict, ErrorCode::wrong_kind,
                  formatted("board {} has fixed instances: send their solutions without registering", chosen.name)};
  const std::string solver = checked_name("the solver's name", registration.solver);
  const std::string key = "attempt " + checked_name("the key", registration.key);

  StoredAttempt registered;
  time_.write(entrant.id, [&](Database& database, Instant arrival) {
    if (const auto earlier = attempt_with_key(database, entrant, key)) {
      registered = *earlier;
      if (earlier->board == chosen.name && earlier->solver == solver && earlier->nonces == registration.nonces) return;
      throw Refusal{HttpStatus::conflict, ErrorCode::key_reused,
                    formatted("this key is that of attempt {}, with another board, solver or size", earlier->id)};
    }
    if (registration.nonces < chosen.least_nonces || registration.nonces > chosen.most_nonces)
      throw InputError{ErrorCode::out_of_range,
                       formatted("an attempt on board {} has from {} to {} nonces, not {}", chosen.name,
                                 chosen.least_nonces, chosen.most_nonces, registration.nonces)};
    const Instant start = now();
    const Board own = extended(database, chosen, entrant.id);
    require_open(own, arrival);
    require_attempts_left(database, entrant, chosen, start);
    const Instant deadline = start + chosen.time_per_nonce * registration.nonces;
    const StoredAttempt attempt{.entrant = entrant,
                                .board = chosen.name,
                                .solver = solver,
                                .seed = Seed::from_entropy(),
                                .nonces = registration.nonces,
                                .counted = std::min(registration.nonces, chosen.sample),
                                .registered = start,
                                .deadline = std::min(deadline, own.closes.value_or(deadline))};
    registered = attempt_numbered(database, add_attempt(database, attempt, key));
  });
  return registered;
}

StoredAttempt Referee::timed_attempt(Database& database, const Entrant& entrant, std::int64_t id,
                                     std::int64_t nonce) const {
  StoredAttempt attempt = own_attempt(database, entrant, id);
  if (board(attempt.board).kind != BoardKind::timed)
    throw Refusal{HttpStatus::conflict, ErrorCode::wrong_kind,
                  formatted("board {} is not timed, so it has no clock to start or stop", attempt.board)};
  require_nonce(nonce, attempt.nonces);
  return attempt;
}

Seed Referee::start_timed_solve(const Entrant& entrant, std::int64_t id, std::int64_t nonce) {
  std::optional<Seed> seed;
  time_.write(entrant.id, [&](Database& database, Instant arrival) {
    const StoredAttempt attempt = timed_attempt(database, entrant, id, nonce);
    if (database.run("INSERT OR IGNORE INTO laps (attempt, nonce, started) VALUES (?, ?, ?)", id, nonce, now()) > 0)
      require_in_time(attempt, arrival);
    seed = attempt.seed;
  });
  return seed.value().with_nonce(nonce);
}

Seconds Referee::stop_timed_solve(const Entrant& entrant, std::int64_t id, std::int64_t nonce,
                                  const Digest& file_hash) {
  Duration time{};
  time_.write(entrant.id, [&](Database& database, Instant arrival) {
    const StoredAttempt attempt = timed_attempt(database, entrant, id, nonce);
    if (database.run("UPDATE laps SET stopped = max(?, started), file_hash = ? "
                     "WHERE attempt = ? AND nonce = ? AND stopped ISNULL",
                     arrival, file_hash.hex(), id, nonce) > 0)
      require_in_time(attempt, arrival);
    Rows timed_solve = database.query(
        "SELECT max(0, stopped - started - lost), file_hash FROM laps WHERE attempt = ? AND nonce = ?", id, nonce);
    if (!timed_solve.next())
      throw Refusal{HttpStatus::conflict, ErrorCode::lap_not_started,
                    formatted("the timed solve of nonce {} has not started", nonce)};
    if (timed_solve.text(1) != file_hash.hex())
      throw Refusal{HttpStatus::conflict, ErrorCode::already_committed,
                    formatted("the timed solve of nonce {} was stopped with another hash", nonce)};
    time = Duration{timed_solve.integer(0)};
  });
  return time;
}

void Referee::commit(const Entrant& entrant, std::int64_t id, const Digest& root) {
  time_.write(entrant.id, [&](Database& database, Instant arrival) {
    const StoredAttempt attempt = own_attempt(database, entrant, id);
    const Board& its_board = board(attempt.board);
    if (attempt.root == root) return;
    refuse_answers_if_judged(its_board);
    if (attempt.root || its_board.kind == BoardKind::fixed)
      throw Refusal{HttpStatus::conflict, ErrorCode::already_committed,
                    formatted("attempt {} has other solutions already", id)};
    require_in_time(attempt, arrival);
    if (its_board.kind == BoardKind::timed) require_root_of_timed_solves(database, attempt, root);
    const auto times = its_board.kind == BoardKind::timed ? solve_times(database, id) : std::vector<Duration>{};
    database.run("UPDATE attempts SET root = ?, committed = ? WHERE id = ?", root.hex(), arrival, id);
    if (!times) return set_status(database, id, Status::annulled, arrival);
    draw_sample(database, attempt, *times);
    set_status(database, id, Status::committed, arrival, arrival + its_board.upload_time);
  });
}

void Referee::require_room(Database& database, const Entrant& entrant, const Body& body) const {
  const auto stored = database.number("SELECT stored_bytes FROM entrants WHERE id = ?", entrant.id).value_or(0);
  if (body.bytes > rules().max_storage - stored)
    throw Refusal{HttpStatus::too_large, ErrorCode::storage_limit,
                  formatted("your solutions have {} bytes, and {} more are past the limit of {}", stored, body.bytes,
                            rules().max_storage)};
}

Upload Referee::store_upload(const Entrant& entrant, const Body& body, std::int64_t limit) {
  try {
    return {store_.folder().uploads(), body, limit};
  } catch (const MachineError&) {
    time_.note_failed_request(entrant.id);
    throw;
  }
}

void Referee::receive(const Entrant& entrant, std::int64_t id, std::int64_t nonce, const MerkleBranch& branch,
                      const Body& body) {
  StoredAttempt attempt;
  // This is checked before the body is read, to refuse early, and again once it has arrived.
  const auto is_wanted = [&](Database& database) {
    attempt = own_attempt(database, entrant, id);
    if (attempt.status == Status::abandoned || attempt.status == Status::annulled) require_in_time(attempt, now());
    if (!attempt.root)
      throw Refusal{HttpStatus::conflict, ErrorCode::not_committed, formatted("attempt {} has no root", id)};
    Rows result = database.query("SELECT upload FROM results WHERE attempt = ? AND nonce = ?", id, nonce);
    if (!result.next())
      throw Refusal{HttpStatus::conflict, ErrorCode::not_wanted, formatted("nonce {} was not asked for", nonce)};
    if (!result.is_null(0)) return false;
    require_room(database, entrant, body);
    return true;
  };
  store_.read(is_wanted);
  Upload upload = store_upload(entrant, body, board(attempt.board).max_upload);
  if (!is_committed(*attempt.root, attempt.nonces, nonce, upload.hash(), branch))
    throw Refusal{HttpStatus::conflict, ErrorCode::not_the_committed_file,
                  formatted("this file and branch do not lead from nonce {} to the attempt's root", nonce)};
  time_.write(entrant.id, [&](Database& database, Instant arrival) {
    if (!is_wanted(database)) return;
    require_in_time(attempt, arrival);
    accept(database, attempt, nonce, upload, body, arrival);
  });
}

std::int64_t Referee::receive(const Entrant& entrant, const FixedSolution& solution, const Body& body) {
  const Board& chosen = board(solution.board);
  refuse_answers_if_judged(chosen);
  if (chosen.kind != BoardKind::fixed)
    throw Refusal{HttpStatus::conflict, ErrorCode::wrong_kind,
                  formatted("board {} gives each attempt a fresh seed, so it takes no finished solution", chosen.name)};
  require_nonce(solution.nonce, chosen.instances);
  const std::string solver = checked_name("the solver's name", solution.solver);
  const auto key_of = [&](const Digest& hash) {
    return formatted("file {} {} {}", chosen.name, solution.nonce, hash.hex());
  };
  const auto admit = [&](Database& database, Instant time) {
    require_open(extended(database, chosen, entrant.id), time);
    require_attempts_left(database, entrant, chosen, time);
    require_room(database, entrant, body);
  };

  store_.read([&](Database& database) {
    if (!solution.hash || !attempt_with_key(database, entrant, key_of(*solution.hash))) admit(database, now());
  });
  Upload upload = store_upload(entrant, body, chosen.max_upload);
  if (solution.hash && *solution.hash != upload.hash())
    throw Refusal{HttpStatus::conflict, ErrorCode::not_the_committed_file,
                  "the file does not have the hash that came with it"};
  std::int64_t id = 0;
  time_.write(entrant.id, [&](Database& database, Instant arrival) {
    if (const auto earlier = attempt_with_key(database, entrant, key_of(upload.hash()))) {
      id = earlier->id;
      return;
    }
    admit(database, arrival);
    StoredAttempt attempt{.entrant = entrant,
                          .board = chosen.name,
                          .solver = solver,
                          .seed = chosen.seed,
                          .first_nonce = solution.nonce,
                          .status = Status::verifying,
                          .registered = arrival};
    id = attempt.id = add_attempt(database, attempt, key_of(upload.hash()));
    database.run("INSERT INTO results (attempt, nonce, state) VALUES (?, ?, 'wanted')", attempt.id, solution.nonce);
    accept(database, attempt, solution.nonce, upload, body, attempt.registered);
  });
  return id;
}

std::int64_t Referee::enter(const Entrant& entrant, const EntryRequest& entry, const Body& body) {
  const Board& chosen = board(entry.board);
  if (chosen.kind != BoardKind::judged)
    throw Refusal{HttpStatus::conflict, ErrorCode::wrong_kind,
                  formatted("board {} is not a judged one, so it takes answers and no source", chosen.name)};
  const std::string solver = checked_name("the solver's name", entry.solver);
  const SourceFiles files =
      unpack_source(bytes_of(body, largest_archive(chosen.max_source), "the archive"), chosen.max_source);
  StoredSource source{.solver = contender_of(files, chosen, entry.settings), .hash = hash_of(files)};
  const std::string key = line_of({"entry", chosen.name, solver, source.hash->hex(), json_of(entry.settings)});
  const std::string archive = pack_source(files);
  const Body stored = body_of(archive);
  const auto earlier_or_admit = [&](Database& database, Instant time) {
    auto earlier = attempt_with_key(database, entrant, key);
    if (earlier) return earlier;
    require_open(extended(database, chosen, entrant.id), time);
    require_attempts_left(database, entrant, chosen, time);
    require_room(database, entrant, stored);
    return earlier;
  };

  // The entry is on time if it has arrived in time, however long the disk takes.
  const Instant arrival = now();
  if (const auto earlier = store_.read([&](Database& database) { return earlier_or_admit(database, arrival); }))
    return earlier->id;
  Upload upload = store_upload(entrant, stored, stored.bytes);
  source.upload = upload.name();
  std::int64_t id = 0;
  time_.write(entrant.id, [&](Database& database, Instant /*turn*/) {
    if (const auto earlier = earlier_or_admit(database, arrival)) {
      id = earlier->id;
      return;
    }
    id = add_entry(database, {.entrant = entrant, .board = chosen.name, .solver = solver, .registered = arrival}, key,
                   source);
    keep(database, entrant, upload, stored);
  });
  return id;
}

void Referee::choose(const Entrant& entrant, std::int64_t id) {
  time_.write(entrant.id, [&](Database& database, Instant arrival) {
    const StoredAttempt attempt = own_attempt(database, entrant, id);
    std::ignore = source_of(database, id);
    require_open(extended(database, board(attempt.board), entrant.id), arrival);
    const auto values = values_in_round(database, main_round_of(database, attempt.board).value().id, id).values;
    if (std::ranges::none_of(values, [](const auto& value) { return value.has_value(); }))
      throw Refusal{HttpStatus::conflict, ErrorCode::no_verdict,
                    formatted("attempt {} has no score, so it cannot be chosen", id)};
    database.run("REPLACE INTO choices VALUES (?, ?, ?)", attempt.board, entrant.id, id);
  });
}

void Referee::expire() {
  time_.beat([&](Database& database, Instant time) {
    // A request that came just in time may still be waiting for its turn to write.
    while (const auto id = database.number("SELECT id FROM attempts WHERE deadline < ?", time - slowest_write)) {
      const bool excused = database.number("SELECT excused FROM attempts WHERE id = ?", *id) == 1;
      set_status(database, *id, excused ? Status::annulled : Status::abandoned, time);
    }
    end_leases(database, current_instant());
  });
}

}  // namespace seedjudge::contest
