#include "contest/referee/standings.hpp"

#include <algorithm>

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
    // A mean over some of a fixed board's instances is not comparable with one over all.
    const bool partial = board.kind == BoardKind::fixed && std::ssize(standing.best().bests) < board.instances;
    if (standing.best().score && !partial) standing.history.emplace_back(time, *standing.best().score);
  }
  return standing;
}

}  // namespace

Leaderboard::Leaderboard(std::int64_t revision, std::int64_t penalty_score,
                         std::vector<std::shared_ptr<const Standing>> standings)
    : revision_{revision}, penalty_score_{penalty_score}, standings_{std::move(standings)} {
  std::ranges::sort(standings_, ranks_before, &Standing::best);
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
      latest_{std::make_shared<Leaderboard>(0, board.penalty_score, std::vector<std::shared_ptr<const Standing>>{})} {
  current(Freshness::exact);
}

std::shared_ptr<const Leaderboard> Standings::latest() {
  const std::lock_guard lock{latest_mutex_};
  return latest_;
}

std::int64_t Standings::rank_again(Database& database, std::int64_t after) {
  std::int64_t revision = after;
  Rows changed = database.query(
      "SELECT entrant, (SELECT name FROM entrants WHERE entrants.id = entrant), max(revision) "
      "FROM attempts INDEXED BY attempts_by_revision WHERE board = ? AND revision > ? GROUP BY entrant",
      board_.name, after);
  while (changed.next()) {
    const std::vector<ScoredAttempt> attempts = scored_attempts_of(database, board_, changed.integer(0));
    if (const std::int64_t penalty_score = penalty_score_after(board_, attempts);
        penalty_score != board_.penalty_score) {
      board_.penalty_score = penalty_score;
      return rank_again(database, 0);
    }
    by_entrant_[changed.integer(0)] = std::make_shared<Standing>(standing_of(board_, changed.text(1), attempts));
    revision = std::max(revision, changed.integer(2));
  }
  return revision;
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
  const std::int64_t revision = store_.read([&](Database& database) { return rank_again(database, after); });
  writes_seen_ = writes;
  since_update_ = Stopwatch{};
  if (revision == latest()->revision()) return latest();

  std::vector<std::shared_ptr<const Standing>> standings;
  standings.reserve(by_entrant_.size());
  for (const auto& [entrant, standing] : by_entrant_) standings.push_back(standing);
  auto updated = std::make_shared<Leaderboard>(revision, board_.penalty_score, std::move(standings));
  const std::lock_guard lock{latest_mutex_};
  return latest_ = std::move(updated);
}

}  // namespace seedjudge::contest
