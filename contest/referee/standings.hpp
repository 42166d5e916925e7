#pragma once

#include <map>
#include <memory>
#include <mutex>

#include "common/system/clock.hpp"
#include "contest/rules/score.hpp"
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

/// A board at one moment.
class Leaderboard {
 public:
  Leaderboard(std::int64_t revision, std::int64_t penalty_score,
              std::vector<std::shared_ptr<const Standing>> standings);

  [[nodiscard]] std::int64_t revision() const { return revision_; }
  [[nodiscard]] std::int64_t penalty_score() const { return penalty_score_; }
  /// By rank. Those without a score come last.
  [[nodiscard]] const std::vector<std::shared_ptr<const Standing>>& standings() const { return standings_; }
  /// On a fixed board: the best known solution of each solved instance, with whose it is.
  [[nodiscard]] std::vector<std::pair<Best, const Entry*>> best_known() const;

  /// Calls `render` once for each cache key `form`, so that a thousand readers cost one rendering.
  std::shared_ptr<const std::string> rendered(const std::string& form,
                                              const std::function<std::string()>& render) const;

 private:
  std::int64_t revision_;
  std::int64_t penalty_score_;
  std::vector<std::shared_ptr<const Standing>> standings_;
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
