#include "contest/organiser/actions.hpp"

#include "arena/output_guard.hpp"
#include "common/files/mapped_bytes.hpp"
#include "common/report/figures.hpp"
#include "common/report/render.hpp"
#include "common/text/format.hpp"
#include "common/text/unicode.hpp"
#include "common/text/user_text.hpp"
#include "contest/organiser/organiser.hpp"
#include "contest/organiser/private_files.hpp"
#include "contest/referee/entries.hpp"
#include "contest/referee/receipt.hpp"
#include "contest/referee/referee.hpp"
#include "contest/referee/standings.hpp"
#include "contest/refusal.hpp"
#include "contest/rules/rules_file.hpp"
#include "contest/source/source_files.hpp"
#include "contest/store/jobs.hpp"
#include "contest/store/queue.hpp"

namespace seedjudge::contest {
namespace {

/// Whatever else is corrected, the stored attempts must be of the kind and for the instances that the board has now.
void require_same_instances(Database& database, const Board& board) {
  Rows stored = database.query(
      "SELECT definition FROM boards WHERE name = ?1 AND EXISTS (SELECT 1 FROM attempts WHERE board = ?1)", board.name);
  if (!stored.next()) return;
  const std::vector<std::string> words = pieces_of(stored.text(0), " @");
  const bool has_other_instances =
      board.kind == BoardKind::fixed &&
      database.number("SELECT 1 FROM attempts WHERE board = ? AND (seed IS NOT ? OR first_nonce >= ?)", board.name,
                      board.seed ? std::optional{board.seed->hex()} : std::nullopt, board.instances);
  if (words.at(0) != name_of(board.kind) || words.at(1) != board.challenge->name() || has_other_instances)
    throw InputError{
        ErrorCode::board_changed,
        formatted(R"(board {} has attempts on "{}", which cannot be judged as "{}"; give the board a new name)",
                  board.name, stored.text(0), board.definition())};
}

const Board& judged_board(const ContestRules& rules, const std::string& name) {
  const Board& board = rules.board(name);
  if (board.kind != BoardKind::judged)
    throw Refusal{HttpStatus::conflict, ErrorCode::wrong_kind,
                  formatted("board {} is not a judged one, so it has no final round", board.name)};
  return board;
}

/// The entry that the entrant has chosen, or else their best one. It must have a score.
std::optional<std::int64_t> finalist_of(Database& database, const Board& board, const Round& round,
                                        const Entrant& entrant) {
  std::vector<Entry> entries = entries_of(board, entrant.name, scored_entries_of(database, round, entrant.id));
  std::erase_if(entries, [](const Entry& entry) { return !entry.score; });
  const auto chosen = choice_of(database, board.name, entrant.id);
  if (chosen && std::ranges::count(entries, *chosen, &Entry::id) > 0) return chosen;
  return entries.empty() ? std::nullopt : std::optional{entries.front().id};
}

void warn_of_replaced_final(report::Document& document, const std::optional<Round>& replaced) {
  if (replaced)
    document.show(report::Role::warning, formatted("final round {0} no longer counts; 'seedjudge contest receipts {1} "
                                                   "DIR --round {0}' still gives its places and receipts",
                                                   replaced->id, replaced->board));
}

/// Whether the board has closed for all but those with an extension, and this entrant's still runs.
bool is_latecomer(Database& database, const Board& board, const Entrant& entrant, Instant now) {
  return board.phase(now) == Phase::closed && extension_on(database, board.name, entrant.id) > now;
}

std::vector<std::int64_t> finalists_of(Database& database, const Board& board, const Round& round, Instant now) {
  std::vector<std::int64_t> finalists;
  // Those who are disqualified take part unseen, so that they have a place if they are reinstated.
  for (const Entrant& entrant : all_entrants(database)) {
    if (is_latecomer(database, board, entrant, now)) continue;
    if (const auto attempt = finalist_of(database, board, round, entrant)) finalists.push_back(*attempt);
  }
  if (finalists.empty())
    throw Refusal{HttpStatus::conflict, ErrorCode::no_verdict,
                  formatted("board {} has no entry with a score, but for any of entrants whose extension still runs, "
                            "so there is nobody for a final round",
                            board.name)};
  for (const Entry& baseline : baselines_of(database, board, round)) finalists.push_back(baseline.id);
  return finalists;
}

SourceFiles stored_source(Store& store, std::int64_t attempt) {
  return unpack_source(map_file(source_archive_of(store, attempt)).bytes());
}

}  // namespace

report::Document rename_entrant(Store& store, const std::string& entrant, const std::string& name) {
  store.write([&](Database& database) { set_name(database, entrant_named(database, entrant), name); });
  return report::plain(formatted("{} is now {}, with the same token and attempts.\n", entrant, name),
                       {{"entrant", name}});
}

report::Document remove_entrant(Store& store, const std::string& entrant) {
  store.write([&](Database& database) {
    const std::int64_t id = entrant_named(database, entrant).id;
    if (database.number("SELECT 1 FROM attempts WHERE entrant = ?", id))
      throw InputError{
          ErrorCode::in_use,
          formatted("{} has attempts, which stay on the record; you can disqualify or rename them", quote(entrant))};
    database.run("DELETE FROM extensions WHERE entrant = ?", id);
    database.run("DELETE FROM entrants WHERE id = ?", id);
  });
  return report::plain(formatted("{} is removed.\n", entrant), {{"entrant", entrant}, {"removed", true}});
}

report::Document disqualify(Store& store, const std::string& entrant, const std::string& reason) {
  constexpr std::size_t longest_reason = 500;
  if (reason.size() > longest_reason || !is_plain_text(reason))
    throw InputError{ErrorCode::bad_value, formatted("the reason must be one line of up to {} bytes", longest_reason)};
  store.write([&](Database& database) { set_disqualified(database, entrant_named(database, entrant), reason); });
  return report::plain(formatted("{} is off all boards, and cannot submit.\n", entrant),
                       {{"entrant", entrant}, {"disqualified", true}});
}

report::Document reinstate(Store& store, const std::string& entrant) {
  store.write([&](Database& database) { set_disqualified(database, entrant_named(database, entrant), std::nullopt); });
  return report::plain(formatted("{} is back on the boards, with all their attempts.\n", entrant),
                       {{"entrant", entrant}, {"disqualified", false}});
}

report::Document extend(Store& store, const std::string& entrant, const std::string& time,
                        const std::optional<std::string>& board) {
  const auto closes = parse_instant(time);
  if (!closes && lower_case(time) != "none")
    throw InputError{
        ErrorCode::bad_value,
        formatted("the time is {}; it must be a date, a time and a zone, as in 2030-01-31 18:00 UTC, or none",
                  quote(time))};
  const ContestRules rules = read_rules(store.folder().rules());
  std::vector<std::string> boards;
  for (const Board& one : rules.boards)
    if ((!board || &one == &rules.board(*board)) && (!closes || (one.closes && *one.closes < *closes)))
      boards.push_back(one.name);
  if (boards.empty())
    throw InputError{
        ErrorCode::inconsistent,
        formatted("{} before {}, so there is nothing to extend",
                  board ? formatted("board {} does not close", *board) : "no board closes", plain_text(*closes))};
  store.write([&](Database& database) {
    const std::int64_t id = entrant_named(database, entrant).id;
    for (const std::string& name : boards) {
      database.run("DELETE FROM extensions WHERE board = ? AND entrant = ?", name, id);
      if (closes) database.run("INSERT INTO extensions VALUES (?, ?, ?)", name, id, *closes);
    }
  });
  return report::plain(
      formatted("{} {} on: {}\n", entrant, closes ? "may submit until " + plain_text(*closes) : "has no extension",
                report::text_of(boards)),
      {{"entrant", entrant},
       {"boards", boards},
       {"closes", closes ? report::Value{iso_text(*closes)} : report::Value{}}});
}

report::Document rejudge(Store& store, const std::string& board) {
  const ContestRules rules = with_own_inputs(loadable_rules(store.folder()), store.folder());
  const Board& chosen = rules.board(board);
  const bool is_judged = chosen.kind == BoardKind::judged;
  std::optional<Round> replaced;
  const std::int64_t queued = store.write([&](Database& database) {
    replaced = final_round_of(database, chosen.name);
    require_same_instances(database, chosen);
    record_definition(database, chosen);
    return is_judged ? start_main_round(database, chosen, current_instant())
                     : requeue_board(database, chosen.name, current_instant());
  });
  report::Document document =
      report::plain(formatted("Queued {} of board {} again. The earlier results stay on the record.\n",
                              pages::counted(queued, is_judged ? "attempt" : "solution"), chosen.name),
                    {{"board", chosen.name}, {"queued", queued}});
  warn_of_replaced_final(document, replaced);
  return document;
}

report::Document hold_final(Store& store, const std::string& board) {
  const ContestRules stated = with_own_inputs(loadable_rules(store.folder()), store.folder());
  const ContestRules rules =
      store.read([&](Database& database) { return with_terms_in_force(stated, database, store.folder()); });
  const Board& chosen = judged_board(rules, board);
  if (chosen.awaits_rejudge)
    throw Refusal{
        HttpStatus::conflict, ErrorCode::board_changed,
        formatted("the rules of board {0} have changed; undo that, or run 'seedjudge contest rejudge {0}' first",
                  chosen.name)};
  const Instant now = current_instant();
  return store.write([&](Database& database) {
    const std::optional<Round> latest = main_round_of(database, chosen.name);
    const RoundProgress progress = latest ? progress_of(database, latest->id) : RoundProgress{};
    if (const std::int64_t waiting = progress.jobs - progress.judged - progress.given_up; waiting > 0)
      throw Refusal{HttpStatus::conflict, ErrorCode::no_verdict,
                    formatted("{} of board {} must be judged first; 'seedjudge contest queue' shows why they wait",
                              pages::counted(waiting, "attempt"), chosen.name)};
    const std::vector<std::int64_t> finalists = finalists_of(database, chosen, latest.value_or(Round{}), now);
    const std::optional<Round> replaced = final_round_of(database, chosen.name);
    const Round round = start_final_round(database, chosen, finalists, now);
    report::Document document = report::plain(
        formatted("Queued the final round of board {}: {} on {} each.\n", chosen.name,
                  pages::counted(finalists.size(), "solver"), pages::counted(round.terms.hidden.size(), "instance")),
        {{"board", chosen.name},
         {"round", round.id},
         {"entries", std::ssize(finalists)},
         {"instances", round.terms.hidden.size()}});
    if (chosen.phase(now) != Phase::closed)
      document.show(
          report::Role::warning,
          "the board is still open; a new entrant can join this round with --add, but a later entry or choice "
          "of the others counts only in a new round");
    for (const Entrant& entrant : all_entrants(database))
      if (is_latecomer(database, chosen, entrant, now))
        document.show(
            report::Role::warning,
            formatted("{} still has an extension, and joins this round only with --add", quote(entrant.name)));
    warn_of_replaced_final(document, replaced);
    if (!results_of_final(database, round).has_new_instances)
      document.show(report::Role::warning,
                    "the board has no final_input, so this round has the main round's files again");
    if (progress.given_up > 0)
      document.show(
          report::Role::warning,
          "the workers gave up some entries, which are not in this round; 'seedjudge contest queue' shows them");
    return document;
  });
}

report::Document add_to_final(Store& store, const std::string& board, const std::string& entrant) {
  const ContestRules rules = rules_in_force(store);
  const Board& chosen = judged_board(rules, board);
  return store.write([&](Database& database) {
    const Entrant latecomer = entrant_named(database, entrant);
    const auto last = final_round_of(database, chosen.name);
    const auto attempt =
        last ? finalist_of(database, chosen, main_round_of(database, chosen.name).value(), latecomer) : std::nullopt;
    if (!attempt)
      throw InputError{ErrorCode::no_verdict,
                       last ? formatted("{} has no entry with a score on board {}", quote(entrant), chosen.name)
                            : formatted("board {} has no final round to add to", chosen.name)};
    if (database.number("SELECT 1 FROM jobs WHERE round = ? AND entrant = ?", last->id, latecomer.id))
      throw InputError{ErrorCode::duplicate, formatted("{} is in the final round already", quote(entrant))};
    add_legs(database, *last, {*attempt});
    return report::plain(formatted("Queued attempt {} for the final round of board {}.\n", *attempt, chosen.name),
                         {{"board", chosen.name}, {"round", last->id}, {"attempt", *attempt}});
  });
}

report::Document requeue(Store& store) {
  const auto [solutions, jobs] = store.write([now = current_instant()](Database& database) {
    return std::pair{requeue_unverifiable(database, now), requeue_given_up_jobs(database, now)};
  });
  return report::plain(formatted("Queued {} and {} again.\n", pages::counted(solutions, "unverifiable solution"),
                                 pages::counted(jobs, "given-up job")),
                       {{"solutions", solutions}, {"jobs", jobs}});
}

report::Document extract_source(Store& store, std::int64_t attempt, const std::filesystem::path& folder) {
  const SourceFiles files = stored_source(store, attempt);
  guard_output(folder);
  write_source(files, folder);
  return report::plain(
      formatted("Wrote the {} of attempt {} to {}\n", pages::counted(files.size(), "file"), attempt, folder.native()),
      {{"attempt", attempt}, {"output", folder.string()}, {"source_hash", hash_of(files).hex()}});
}

report::Document extract_receipts(Store& store, const std::string& board, const std::filesystem::path& folder,
                                  std::optional<std::int64_t> round) {
  const ContestRules rules = rules_in_force(store);
  const Board& chosen = judged_board(rules, board);
  const FinalRound last = store.read([&](Database& database) {
    if (round && database.number("SELECT 1 FROM rounds WHERE id = ? AND board = ? AND is_final", *round, chosen.name))
      return results_of_final(database, round_numbered(database, *round));
    const auto present = round ? std::nullopt : final_round_of(database, chosen.name);
    return present ? results_of_final(database, *present) : FinalRound{};
  });
  if (last.places.empty())
    throw InputError{ErrorCode::no_verdict,
                     formatted("board {} has no finished final round{}", board, round ? formatted(" {}", *round) : "")};
  if (std::filesystem::exists(folder))
    throw InputError{ErrorCode::output_would_overwrite,
                     formatted("{} exists already; choose a new name", folder.native())};
  guard_output(folder);
  make_private_folder(folder);

  std::vector<report::Fields> rows;
  for (const Place& place : last.places) {
    const std::int64_t attempt = place.entry.id;
    const auto [stored, judging] = store.read([&](Database& database) {
      const std::vector<Judging> all = judgings_of(database, attempt);
      return std::pair{attempt_numbered(database, attempt),
                       *std::ranges::find(all, last.id, [](const Judging& one) { return one.round.id; })};
    });

    const std::filesystem::path own = folder / formatted("attempt-{}", attempt);
    write_source(stored_source(store, attempt), own / "solver");
    const std::int64_t cases = judging.round.terms.hidden.cases();
    for (std::int64_t number = 0; number < cases; ++number)
      copy_to_disk(receipt_of(stored, judging, number, store.folder()),
                   own / (cases == 1 ? "receipt.tar" : formatted("receipt-{}.tar", number)));
    rows.push_back(
        {{"rank", report::when(place.rank > 0, place.rank), "rank"},
         {"entrant", place.entry.entrant, "entrant"},
         {"score", report::when(place.rank > 0, oriented(place.entry.mean, judging.round.terms.better)), "score"},
         {"folder", own.string(), "folder"}});
  }
  report::Document document;
  document.show(report::Table::of(rows));
  document.add("receipts", report::Table::of(std::move(rows)));
  return document;
}

}  // namespace seedjudge::contest
