#include "contest/referee/standings.hpp"

#include <algorithm>

#include "contest/referee/entries.hpp"
#include "contest/store/attempts.hpp"

namespace seedjudge::contest {
namespace {

constexpr std::size_t history_points = 24;
/// How far a recent leaderboard may be behind what the organiser's commands have written.
constexpr Seconds longest_lag{0.1};

Standing standing_of(const Board& board, const std::string& entrant, std::span<const ScoredAttempt> attempts) {
  Standing standing{.attempts = std::ssize(attempts),
                    .abandoned = std::ranges::count(attempts, true, &ScoredAttempt::abandoned)};
  const std::size_t points = std::min(history_points, attempts.size());
  Instant time{};
  for (std::size_t point = 1; point <= points; ++point) {
    const auto so_far = attempts.first(point * attempts.size() / points);
    standing.entries = entries_of(board, entrant, so_far);
    for (const ScoredAttempt& attempt : so_far) time = std::max(time, attempt.time.value_or(time));
    // A mean over some of a board's instances is not comparable with one over all.
    const std::int64_t instances =
        board.kind == BoardKind::fixed ? board.instances : std::ssize(standing.best().by_instance);
    const bool partial = standing.best().solved < instances;
    if (standing.best().score && !partial) standing.history.emplace_back(time, *standing.best().score);
  }
  return standing;
}

}  // namespace

std::vector<Entry> baselines_of(Database& database, const Board& board, const Round& round) {
  std::vector<Entry> entries;
  for (const Baseline& baseline : board.baselines) {
    const auto attempt = attempt_of(database, baseline);
    if (!attempt) continue;
    Entry entry = judged_entry(board.ranking, attempt->entrant.name,
                               {.id = attempt->id,
                                .solver = attempt->solver,
                                .values = values_in_round(database, round.id, attempt->id).values});
    if (entry.score) entries.push_back(std::move(entry));
  }
  std::ranges::sort(entries, ranks_before);
  return entries;
}

Leaderboard::Leaderboard(const Board& board, std::int64_t revision,
                         std::vector<std::shared_ptr<const Standing>> standings, JudgedStandings judged)
    : revision_{revision},
      penalty_score_{board.penalty_score},
      standings_{std::move(standings)},
      judged_{std::move(judged)} {
  std::ranges::sort(standings_, ranks_before, &Standing::best);
  if (board.kind != BoardKind::judged) return;
  std::vector<Entry> entries(standings_.size());
  std::ranges::transform(standings_, entries.begin(), &Standing::best);
  judged_.places = places_of(std::move(entries), board.ranking);
}

std::int64_t Leaderboard::rank(std::size_t index) const {
  if (!judged_.places.empty()) return judged_.places[index].rank;
  return standings_[index]->best().score ? static_cast<std::int64_t>(index) + 1 : 0;
}

std::vector<std::pair<Best, const Entry*>> Leaderboard::best_known() const {
  std::map<std::int64_t, std::pair<Best, const Entry*>> by_nonce;
  for (const auto& standing : standings_)
    for (const Best& best : standing->best().bests) {
      auto& held = by_nonce.try_emplace(best.nonce, best, &standing->best()).first->second;
      if (std::pair{best.value, -best.attempt} > std::pair{held.first.value, -held.first.attempt})
        held = {best, &standing->best()};
    }
  std::vector<std::pair<Best, const Entry*>> known;
  known.reserve(by_nonce.size());
  for (const auto& [nonce, held] : by_nonce) known.push_back(held);
  return known;
}

std::shared_ptr<const std::string> Leaderboard::rendered(const std::string& form,
                                                         const std::function<std::string()>& render) const {
  const std::lock_guard lock{mutex_};
  auto& text = renderings_[form];
  if (!text) text = std::make_shared<std::string>(render());
  return text;
}

Standings::Standings(const Board& board, Store& store)
    : board_{board},
      store_{store},
      latest_{std::make_shared<Leaderboard>(board, 0, std::vector<std::shared_ptr<const Standing>>{})} {
  current(Freshness::exact);
}

std::shared_ptr<const Leaderboard> Standings::latest() {
  const std::lock_guard lock{latest_mutex_};
  return latest_;
}

std::int64_t Standings::rank_again(Database& database, std::int64_t after) {
  std::int64_t revision = after;
  Rows changed = database.query(
      "SELECT entrant, (SELECT name FROM entrants WHERE entrants.id = entrant AND id > 0 AND disqualified ISNULL), "
      "max(revision) "
      "FROM attempts INDEXED BY attempts_by_revision WHERE board = ? AND revision > ? GROUP BY entrant",
      board_.name, after);
  std::optional<Round> round;
  while (changed.next()) {
    revision = std::max(revision, changed.integer(2));
    by_entrant_.erase(changed.integer(0));
    if (changed.is_null(1)) continue;
    if (board_.kind == BoardKind::judged && !round) round = main_round_of(database, board_.name);
    const std::vector<ScoredAttempt> attempts = round ? scored_entries_of(database, *round, changed.integer(0))
                                                      : scored_attempts_of(database, board_, changed.integer(0));
    if (const std::int64_t penalty_score = penalty_score_after(board_, attempts);
        penalty_score != board_.penalty_score) {
      board_.penalty_score = penalty_score;
      return rank_again(database, 0);
    }
    by_entrant_[changed.integer(0)] = std::make_shared<Standing>(standing_of(board_, changed.text(1), attempts));
  }
  return revision;
}

JudgedStandings Standings::judged_standings(Database& database) {
  const auto round = board_.kind == BoardKind::judged ? main_round_of(database, board_.name) : std::nullopt;
  if (!round) return {};
  JudgedStandings judged{.baselines = baselines_of(database, board_, *round), .hardware = round->hardware};
  if (const auto last = final_round_of(database, board_.name))
    judged.final_round = std::make_shared<FinalRound>(results_of_final(database, *last));
  return judged;
}

std::shared_ptr<const Leaderboard> Standings::current(Freshness freshness) {
  std::unique_lock updating{updating_, std::defer_lock};
  if (freshness == Freshness::exact)
    updating.lock();
  else if (!updating.try_lock())
    return latest();
  // Check the count of writes first, because querying the database would be a third of the cost of a read.
  const std::uint64_t writes = store_.writes();
  if (freshness == Freshness::recent && writes == writes_seen_ && since_update_.elapsed() < longest_lag)
    return latest();

  const std::int64_t after = latest()->penalty_score() == board_.penalty_score ? latest()->revision() : 0;
  std::int64_t revision = 0;
  JudgedStandings judged;
  store_.read([&](Database& database) {
    revision = rank_again(database, after);
    if (revision != latest()->revision()) judged = judged_standings(database);
  });
  writes_seen_ = writes;
  since_update_ = Stopwatch{};
  if (revision == latest()->revision()) return latest();

  std::vector<std::shared_ptr<const Standing>> standings;
  standings.reserve(by_entrant_.size());
  for (const auto& [entrant, standing] : by_entrant_) standings.push_back(standing);
  auto updated = std::make_shared<Leaderboard>(board_, revision, std::move(standings), std::move(judged));
  const std::lock_guard lock{latest_mutex_};
  return latest_ = std::move(updated);
}

}  // namespace seedjudge::contest
