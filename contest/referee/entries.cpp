#include "contest/referee/entries.hpp"

#include "contest/source/source_files.hpp"
#include "contest/store/jobs.hpp"
#include "contest/store/upload.hpp"

namespace seedjudge::contest {
namespace {

bool has_entrants(Database& database, const Board& board) {
  return database.number("SELECT 1 FROM attempts WHERE board = ? AND entrant != ?", board.name, baselines_entrant)
      .has_value();
}

void add_baseline(Database& database, const Board& board, const Baseline& baseline, const DataFolder& folder,
                  Instant now) {
  StoredSource source{{baseline.built_in, baseline.settings, baseline.device}};
  if (baseline.source) {
    Upload upload{folder.uploads(), body_of(*baseline.source), largest_archive(max_source_bytes)};
    upload.keep();
    source.upload = upload.name();
    source.hash = hash_of(unpack_source(*baseline.source));
  }
  database.run("INSERT OR IGNORE INTO entrants (id, name) VALUES (?, '')", baselines_entrant);
  add_entry(database,
            {.entrant = Entrant{baselines_entrant}, .board = board.name, .solver = baseline.label, .registered = now},
            baseline.key, source);
}

}  // namespace

void open_judged_board(Database& database, const Board& board, const DataFolder& folder, Instant now) {
  const auto round = main_round_of(database, board.name);
  if (!round || (text_of(round->terms) != text_of(board.terms) && !has_entrants(database, board)))
    start_main_round(database, board, now);
  for (const Baseline& baseline : board.baselines)
    if (!attempt_of(database, baseline)) add_baseline(database, board, baseline, folder, now);
}

std::int64_t start_main_round(Database& database, const Board& board, Instant now) {
  const auto earlier = main_round_of(database, board.name);
  const Seed seed = board.terms.seed.value_or(earlier ? earlier->seed : Seed::from_entropy());
  const Round round = add_round(database, {.board = board.name, .terms = board.terms, .seed = seed, .started = now});
  // An entrant's latest entry is likely their best, so it comes first.
  const auto attempts = database.numbers("SELECT id FROM attempts WHERE board = ? ORDER BY id DESC", board.name);
  for (const std::int64_t attempt : attempts) {
    add_job(database, round.id, attempt, 0, board.terms.hidden.nonces);
    database.run("UPDATE attempts SET nonces = ?1, counted = ?1 WHERE id = ?2", board.terms.hidden.size(), attempt);
    set_status(database, attempt, Status::queued, now);
  }
  return std::ssize(attempts);
}

ContestRules with_terms_in_force(ContestRules rules, Database& database, const DataFolder& folder) {
  for (Board& board : rules.boards) {
    const auto round = board.kind == BoardKind::judged ? main_round_of(database, board.name) : std::nullopt;
    board.awaits_rejudge = round && text_of(round->terms) != text_of(board.terms) && has_entrants(database, board);
    if (!board.awaits_rejudge) continue;
    board.terms = round->terms;
    // A round stores only the names of its files, whose copies the server has kept.
    for (std::vector<Input>& files : board.terms.shown.files)
      for (Input& input : files) input.file = folder.inputs() / input.hash.hex() / input.file;
    board.track = round->terms.track;
    board.ranking = round->terms.ranking;
    board.better = round->terms.better;
  }
  return rules;
}

std::optional<StoredAttempt> attempt_of(Database& database, const Baseline& baseline) {
  return attempt_with_key(database, Entrant{baselines_entrant}, baseline.key);
}

}  // namespace seedjudge::contest
