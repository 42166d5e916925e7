#pragma once

#include <map>
#include <memory>
#include <mutex>

#include "common/system/clock.hpp"
#include "contest/referee/final_round.hpp"
#include "contest/store/store.hpp"

namespace seedjudge::contest {

/// Where one entrant stands on a board.
struct Standing {
  std::vector<Entry> entries;  ///< The best first.
  std::int64_t attempts = 0;
  std::int64_t abandoned = 0;
  std::vector<std::pair<Instant, double>> history;  ///< Their score after some of their attempts, and now.

  [[nodiscard]] const Entry& best() const { return entries.front(); }
};

/// What a judged board has besides the entrants' standings.
struct JudgedStandings {
  std::vector<Place> places;            ///< Of each standing's best entry.
  std::vector<Entry> baselines;         ///< Those that have a score, in order.
  std::optional<std::string> hardware;  ///< That ranks the board, once a worker has begun.
  std::shared_ptr<const FinalRound> final_round;
};

/// The baselines that have a score in this round, in order.
std::vector<Entry> baselines_of(Database& database, const Board& board, const Round& round);

/// A board at one moment.
class Leaderboard {
 public:
  Leaderboard(const Board& board, std::int64_t revision, std::vector<std::shared_ptr<const Standing>> standings,
              JudgedStandings judged = {});

  [[nodiscard]] std::int64_t revision() const { return revision_; }
  [[nodiscard]] std::int64_t penalty_score() const { return penalty_score_; }
  /// By rank. Those without a score come last.
  [[nodiscard]] const std::vector<std::shared_ptr<const Standing>>& standings() const { return standings_; }
  /// That of the standing at this index, or zero if it has no score.
  [[nodiscard]] std::int64_t rank(std::size_t index) const;
  [[nodiscard]] const JudgedStandings& judged() const { return judged_; }
  /// Null if there is none.
  [[nodiscard]] const std::shared_ptr<const FinalRound>& final_round() const { return judged_.final_round; }
  /// On a fixed board: the best known solution of each solved instance, with whose it is.
  [[nodiscard]] std::vector<std::pair<Best, const Entry*>> best_known() const;

  /// Calls `render` once for each cache key `form`, so that a thousand readers cost one rendering.
  std::shared_ptr<const std::string> rendered(const std::string& form,
                                              const std::function<std::string()>& render) const;

 private:
  std::int64_t revision_;
  std::int64_t penalty_score_;
  std::vector<std::shared_ptr<const Standing>> standings_;
  JudgedStandings judged_;
  mutable std::mutex mutex_;
  mutable std::map<std::string, std::shared_ptr<const std::string>> renderings_;
};

/// Keeps a board's leaderboard up to date, by ranking again only the entrants whose attempts have changed.
class Standings {
 public:
  Standings(const Board& board, Store& store);

  enum class Freshness {
    exact,
    /// Accepts the previous leaderboard while another thread is updating it. What another process has just written may
    /// be missing.
    recent,
  };
  std::shared_ptr<const Leaderboard> current(Freshness freshness);

 private:
  std::shared_ptr<const Leaderboard> latest();
  /// Ranks the entrants whose attempts have changed since revision `after`, and returns the latest revision.
  std::int64_t rank_again(Database& database, std::int64_t after);
  JudgedStandings judged_standings(Database& database);

  Board board_;  ///< A copy of the board, with its penalty score as `penalty_score_after` has lowered it.
  Store& store_;
  std::mutex updating_;
  std::uint64_t writes_seen_ = 0;
  Stopwatch since_update_;
  std::map<std::int64_t, std::shared_ptr<const Standing>> by_entrant_;
  std::mutex latest_mutex_;
  std::shared_ptr<const Leaderboard> latest_;
};

}  // namespace seedjudge::contest
