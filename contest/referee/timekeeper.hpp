#pragma once

#include <map>
#include <mutex>

#include "contest/referee/server_clock.hpp"
#include "contest/rules/rules.hpp"
#include "contest/store/store.hpp"

namespace seedjudge::contest {

/// A write that takes longer than this, with its wait for others, counts as an outage.
inline constexpr std::chrono::milliseconds slowest_write{500};

/// Keeps a contest's time, so that nobody loses by a time in which the server could not take their work.
///
/// Its time runs by the steady clock. When the wall clock steps it follows, and all that is under way moves with it.
/// It notes outages in memory, as the disk may be their cause, and makes up for them before the next write.
class Timekeeper {
 public:
  using Work = std::function<void(Database&, Instant arrival)>;

  /// The time from the last server's last beat to this one's first write is an outage.
  Timekeeper(const ContestRules& rules, Store& store, Clock clock);

  Instant now();
  /// Later than the rules say, if the server was out then.
  std::optional<Instant> closes(const Board& board);

  /// One transaction for an entrant. If the disk fails it, they have been turned away.
  void write(std::int64_t entrant, const Work& work);
  /// The server's own regular transaction, which also records that it is up.
  void beat(const Work& work);
  /// Notes that the server could not store what this entrant sent.
  void turn_away(std::int64_t entrant);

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

  const ContestRules& rules_;
  Store& store_;
  Clock clock_;
  std::mutex writing_;  ///< Held from making up to the end of the write, so that no step of the clock falls between.
  std::mutex mutex_;
  Instant origin_;  ///< When the steady clock read zero.
  Instant made_up_until_;
  std::map<std::string, Instant> closings_;

  // What has not been made up for yet.
  bool still_out_ = true;
  std::optional<Period> outage_;
  std::map<std::int64_t, Period> turned_away_;  ///< By entrant, from the first time to the last.
  Duration wall_ahead_by_{};
};

}  // namespace seedjudge::contest
