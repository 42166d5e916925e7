#pragma once

#include <map>
#include <mutex>

#include "contest/referee/server_clock.hpp"
#include "contest/rules/rules.hpp"
#include "contest/store/store.hpp"

namespace seedjudge::contest {

/// A write that takes longer than this, with its wait for others, counts as an outage.
inline constexpr std::chrono::milliseconds slowest_write{500};

/// Keeps a contest's time, so that no entrant loses time while the server cannot accept their work.
///
/// The time follows the steady clock. When the wall clock jumps, the contest's time jumps too, and all running
/// deadlines move with it. Outages are recorded in memory, because the disk may be their cause, and are compensated for
/// before the next write.
class Timekeeper {
 public:
  using Work = std::function<void(Database&, Instant arrival)>;

  /// The time from the previous server's last heartbeat to this one's first write counts as an outage.
  Timekeeper(const ContestRules& rules, Store& store, Clock clock);

  /// Goes on under other rules, which must outlive it.
  void adopt(const ContestRules& rules);

  Instant now();
  /// The board's closing time, which is later than the rules say if the server was down then.
  std::optional<Instant> closes(const Board& board);

  /// Runs one transaction for an entrant. If the disk fails, it calls `note_failed_request` and rethrows.
  void write(std::int64_t entrant, const Work& work);
  /// Runs the server's own periodic transaction, which also records a heartbeat.
  void beat(const Work& work);
  /// Notes that the server could not store what this entrant sent.
  void note_failed_request(std::int64_t entrant);

 private:
  struct Period {
    Instant from;
    Instant to;
  };

  void transact(Database::Access access, const Work& work);
  void make_up();

  // These need `mutex_`.
  Instant read_clock();
  void note_outage(Period outage);
  [[nodiscard]] Instant closing_of(const Board& board) const;

  const ContestRules* rules_;
  Store& store_;
  Clock clock_;
  /// It is held from `make_up` to the end of the write, so that no jump of the clock is applied in between.
  std::mutex writing_;
  std::mutex mutex_;
  Instant origin_;  ///< When the steady clock read zero.
  Instant made_up_until_;
  std::map<std::string, Instant> closings_;

  // The outages and clock jumps that have not been compensated for yet.
  bool still_out_ = true;
  std::optional<Period> outage_;
  /// For each entrant, the period from their first failed request to their last.
  std::map<std::int64_t, Period> turned_away_;
  Duration wall_ahead_by_{};
};

}  // namespace seedjudge::contest
