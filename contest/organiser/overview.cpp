#include "contest/organiser/overview.hpp"

#include <algorithm>

#include "common/report/figures.hpp"
#include "common/report/render.hpp"
#include "common/text/format.hpp"
#include "contest/referee/standings.hpp"
#include "contest/store/jobs.hpp"
#include "contest/store/queue.hpp"

namespace seedjudge::contest {
namespace {

/// One board's columns of the grades.
class BoardGrades {
 public:
  BoardGrades(const Board& board, Store& store)
      : board_{board}, leaderboard_{Standings{board, store}.current(Standings::Freshness::exact)} {
    for (std::size_t index = 0; index < leaderboard_->standings().size(); ++index)
      standing_of_[leaderboard_->standings()[index]->best().entrant] = index;
    if (const auto& last = leaderboard_->final_round())
      for (const Place& place : last->places) final_place_of_[place.entry.entrant] = &place;
  }

  [[nodiscard]] bool has(const std::string& entrant) const { return standing_of_.contains(entrant); }

  /// Every entrant gets the same fields, whose values may be absent.
  void add_to(report::Fields& row, const std::string& entrant) const {
    const Standing* standing = has(entrant) ? leaderboard_->standings()[standing_of_.at(entrant)].get() : nullptr;
    const Entry entry = standing != nullptr ? standing->best() : Entry{};
    add_result(row, board_.name + '_', entry, standing != nullptr ? leaderboard_->rank(standing_of_.at(entrant)) : 0);
    row.push_back({board_.name + "_attempts", standing != nullptr ? standing->attempts : 0});
    if (final_place_of_.empty()) return;
    const Place place = final_place_of_.contains(entrant) ? *final_place_of_.at(entrant) : Place{};
    add_result(row, board_.name + "_final_", place.entry, place.rank);
    row.push_back({board_.name + "_final_told_apart_from_next",
                   place.against_next ? report::Value{place.against_next->told_apart} : report::Value{}});
  }

  /// For people: the place that counts, in one cell.
  [[nodiscard]] std::string summary(const std::string& entrant) const {
    const bool has_final = !final_place_of_.empty();
    if (!has(entrant)) return "";
    if (has_final && !final_place_of_.contains(entrant))
      return std::ranges::count(leaderboard_->final_round()->unjudged, entrant) > 0 ? "not judged yet"
                                                                                    : "not in the final";
    const std::size_t index = standing_of_.at(entrant);
    const Entry& entry = has_final ? final_place_of_.at(entrant)->entry : leaderboard_->standings()[index]->best();
    if (!entry.score) return "no score";
    const double score = board_.shown(*entry.score);
    return formatted("{}{}: {}", has_final ? "final " : "",
                     has_final ? final_place_of_.at(entrant)->rank : leaderboard_->rank(index),
                     board_.ranking == Ranking::time ? pages::duration_figure(score) : pages::figure(score));
  }

  [[nodiscard]] const Board& board() const { return board_; }
  [[nodiscard]] bool awaits_final() const {
    return leaderboard_->final_round() && !leaderboard_->final_round()->progress.is_complete();
  }

 private:
  void add_result(report::Fields& row, const std::string& prefix, const Entry& entry, std::int64_t rank) const {
    row.push_back({prefix + "rank", report::when(rank > 0, rank)});
    row.push_back({prefix + "score", report::when(entry.score.has_value(), board_.shown(entry.score.value_or(0)))});
    if (board_.kind == BoardKind::judged || board_.kind == BoardKind::fixed)
      row.push_back({prefix + "solved", report::when(entry.id > 0, entry.solved)});
    row.push_back({prefix + "attempt", report::when(entry.id > 0, entry.latest_attempt)});
  }

  const Board& board_;
  std::shared_ptr<const Leaderboard> leaderboard_;
  std::map<std::string, std::size_t> standing_of_;
  std::map<std::string, const Place*> final_place_of_;
};

/// The headings of the roster's columns, in the order in which they first occur.
std::vector<std::string> detail_headings(const std::vector<Json>& details) {
  std::vector<std::string> headings;
  for (const Json& one : details)
    for (const auto& item : one.items())
      if (std::ranges::count(headings, item.key()) == 0) headings.push_back(item.key());
  return headings;
}

void warn_of_open_matters(report::Document& document, Store& store, const ContestRules& rules) {
  for (const Board& board : rules.boards) {
    if (board.kind != BoardKind::judged) continue;
    if (board.awaits_rejudge)
      document.show(report::Role::warning,
                    formatted("the changed rules of board {0} take effect only with 'seedjudge contest rejudge {0}'",
                              board.name));
    store.read([&](Database& database) {
      for (const auto& round : {main_round_of(database, board.name), final_round_of(database, board.name)})
        if (const auto names = round ? given_up_in(database, round->id) : std::vector<std::string>{}; !names.empty())
          document.show(report::Role::warning,
                        formatted("the workers gave up entries in the {} round of board {}, which have no result until "
                                  "you requeue them: {}",
                                  round->is_final ? "final" : "main", board.name, report::text_of(names)));
    });
  }
}

std::vector<report::Fields> job_rows(Database& database) {
  constexpr std::int64_t most_rows = 1000;
  Rows rows = database.query(
      "SELECT jobs.id, board, is_final, attempt, entrants.name, finished, lease_ends, json_extract(offer, '$.host'), "
      "starts, fault FROM jobs "
      "JOIN rounds ON rounds.id = round JOIN entrants ON entrants.id = entrant LEFT JOIN workers ON workers.id = "
      "worker "
      "WHERE instance_values ISNULL ORDER BY finished ISNULL, lease_ends ISNULL, turn, jobs.id LIMIT ?",
      most_rows);
  std::vector<report::Fields> jobs;
  while (rows.next())
    jobs.push_back({{"job", rows.integer(0), "job"},
                    {"board", rows.text(1), "board"},
                    {"round", rows.integer(2) != 0 ? "final" : "main", "round"},
                    {"attempt", rows.integer(3), "attempt"},
                    {"entrant", rows.text(4).empty() ? "baseline" : rows.text(4), "entrant"},
                    {"state",
                     !rows.is_null(5)   ? "given up"
                     : !rows.is_null(6) ? "running"
                                        : "queued",
                     "state"},
                    {"host", rows.optional_text(7), "host"},
                    {"starts", rows.integer(8), "starts"},
                    {"fault", rows.optional_text(9), "last fault"}});
  return jobs;
}

std::vector<report::Fields> worker_rows(Database& database) {
  Rows rows = database.query(
      "SELECT name, json_extract(offer, '$.host'), json_extract(offer, '$.machine'), json_extract(offer, "
      "'$.hardware'), seen, "
      " (SELECT min(id) FROM jobs WHERE lease_ends NOTNULL AND worker = "
      "workers.id) "
      "FROM workers ORDER BY seen DESC");
  std::vector<report::Fields> workers;
  while (rows.next())
    workers.push_back({{"name", rows.text(0), "token"},
                       {"host", rows.text(1), "host"},
                       {"machine", report::unless_empty(rows.text(2)), "kind"},
                       {"hardware", rows.text(3), "hardware"},
                       {"state",
                        current_instant() > rows.instant(4) + lease_time ? "gone"
                        : rows.is_null(5)                                ? "idle"
                                                                         : "busy",
                        "state"},
                       {"job", rows.optional_integer(5), "job"},
                       {"seen", iso_text(rows.instant(4)), "last seen"}});
  return workers;
}

}  // namespace

report::Document grades(Store& store, const ContestRules& rules) {
  std::vector<BoardGrades> boards;
  boards.reserve(rules.boards.size());
  for (const Board& board : rules.boards) boards.emplace_back(board, store);
  const std::vector<Entrant> entrants = store.read(all_entrants);
  std::vector<Json> details;
  details.reserve(entrants.size());
  for (const Entrant& entrant : entrants) details.push_back(Json::parse(entrant.details));
  const std::vector<std::string> headings = detail_headings(details);

  std::vector<report::Fields> rows;
  for (const Entrant& entrant : entrants) {
    const bool took_part =
        std::ranges::any_of(boards, [&](const BoardGrades& board) { return board.has(entrant.name); });
    report::Fields results{{"status",
                            entrant.disqualified ? "disqualified"
                            : took_part          ? "entered"
                                                 : "absent",
                            "status"}};
    for (const BoardGrades& board : boards) {
      board.add_to(results, entrant.name);
      results.push_back({"", board.summary(entrant.name), board.board().name.c_str()});
    }
    report::Fields row{{"entrant", entrant.name, "entrant"}};
    for (const std::string& heading : headings) {
      const bool is_taken = std::ranges::count(results, heading, &report::Field::key) > 0;
      row.push_back({is_taken ? "roster_" + heading : heading, details[rows.size()].value(heading, "")});
    }
    rows.push_back(std::move(row) + std::move(results));
  }

  report::Document document;
  document.csv = report::Table::of(std::move(rows));
  document.add("entrants", document.csv);
  document.show(document.csv);
  if (store.read(unfinished_jobs) + store.read(queue_length) > 0)
    document.show(report::Role::warning, "some attempts still await their verdict, so these grades may change");
  warn_of_open_matters(document, store, rules);
  for (const BoardGrades& board : boards)
    if (board.awaits_final())
      document.show(report::Role::warning,
                    formatted("the final round of board {} is not finished", board.board().name));
  return document;
}

report::Document queue_and_workers(Store& store, const ContestRules& rules) {
  report::Document document;
  warn_of_open_matters(document, store, rules);
  return store.read([&](Database& database) {
    document.add({{"unfinished_jobs", unfinished_jobs(database), "jobs to do"},
                  {"unverified_solutions", queue_length(database), "solutions to verify"}});
    for (const Board& board : rules.boards)
      if (const auto round = board.kind == BoardKind::judged ? main_round_of(database, board.name) : std::nullopt)
        document.show(board.name, formatted("machine = {}{}", round->terms.machine,
                                            round->hardware ? ", ranked on " + *round->hardware : ""));
    const auto add_table = [&](const char* key, const char* heading, std::vector<report::Fields> rows) {
      const report::Table table = report::Table::of(std::move(rows));
      document.add(key, table);
      document.show(report::Role::heading, heading);
      table.size > 0 ? document.show(table) : document.show(report::Role::note, "There are none.");
    };
    add_table("jobs", "Jobs", job_rows(database));
    add_table("workers", "Workers", worker_rows(database));
    return document;
  });
}

}  // namespace seedjudge::contest
