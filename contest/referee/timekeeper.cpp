#include "contest/referee/timekeeper.hpp"

#include <algorithm>

#include "contest/store/outages.hpp"

namespace seedjudge::contest {
namespace {

/// A smaller difference is not taken for a jump, because the two clocks are not read at the same instant.
constexpr std::chrono::milliseconds smallest_step{100};
/// The allowance for an entrant who was told to send something again later.
constexpr std::chrono::seconds time_to_send_again{10};

/// A board that closed during an outage stays open afterwards for the time that it lost, within limits.
Instant closing_after_outage(Instant closes, Instant from, Instant to) {
  if (closes < from || closes > to) return closes;
  return to + std::clamp<Duration>(closes - from, time_to_send_again, long_outage);
}

void record_heartbeat(Database& database, Instant now) { database.run("UPDATE heartbeat SET time = ?", now); }

}  // namespace

Timekeeper::Timekeeper(const ContestRules& rules, Store& store, Clock clock)
    : rules_{&rules}, store_{store}, clock_{std::move(clock)} {
  store_.read([&](Database& database) {
    made_up_until_ = Instant{Duration{database.number("SELECT time FROM heartbeat").value_or(0)}};
    // A postponement is discarded if the organiser has changed the closing time since.
    for (const Board& board : rules.boards)
      if (const auto closes = database.number("SELECT closes FROM closings WHERE board = ? AND by_the_rules = ?",
                                              board.name, board.closes))
        closings_[board.name] = Instant{Duration{*closes}};
  });
  // If the wall clock is behind the last heartbeat, it has jumped back. That is then handled like any other jump.
  const ClockReading reading = clock_();
  origin_ = std::max(reading.wall, made_up_until_) - reading.steady;
  outage_ = Period{made_up_until_, made_up_until_};
}

void Timekeeper::adopt(const ContestRules& rules) {
  beat([&](Database& database, Instant /*arrival*/) {
    std::map<std::string, Instant> closings;
    for (const Board& board : rules.boards) {
      if (!board.closes) continue;
      database.run("DELETE FROM closings WHERE board = ? AND by_the_rules != ?", board.name, *board.closes);
      database.run("INSERT OR IGNORE INTO closings VALUES (?1, ?2, ?2)", board.name, *board.closes);
      closings[board.name] =
          Instant{Duration{database.number("SELECT closes FROM closings WHERE board = ?", board.name).value()}};
    }
    const std::lock_guard lock{mutex_};
    rules_ = &rules;
    closings_ = std::move(closings);
  });
}

Instant Timekeeper::read_clock() {
  const ClockReading reading = clock_();
  const Instant now = origin_ + reading.steady;
  if (reading.pause) note_outage({origin_ + reading.pause->from, origin_ + reading.pause->to});
  if (still_out_) note_outage({now, now});
  wall_ahead_by_ = std::chrono::abs(reading.wall - now) < smallest_step ? Duration{} : reading.wall - now;
  return now;
}

void Timekeeper::note_outage(Period outage) {
  outage.from = std::max(outage.from, made_up_until_);
  if (outage_) outage = {std::min(outage.from, outage_->from), std::max(outage.to, outage_->to)};
  outage_ = outage;
}

Instant Timekeeper::now() {
  const std::lock_guard lock{mutex_};
  return read_clock();
}

Instant Timekeeper::closing_of(const Board& board) const {
  const auto known = closings_.find(board.name);
  if (known == closings_.end()) return board.closes.value();
  Instant closes = outage_ ? closing_after_outage(known->second, outage_->from, outage_->to) : known->second;
  for (const auto& [entrant, period] : turned_away_)
    if (period.from <= closes) closes = std::max(closes, period.to + time_to_send_again);
  return closes;
}

std::optional<Instant> Timekeeper::closes(const Board& board) {
  if (!board.closes) return std::nullopt;
  const std::lock_guard lock{mutex_};
  read_clock();
  return closing_of(board);
}

void Timekeeper::note_failed_request(std::int64_t entrant) {
  const std::lock_guard lock{mutex_};
  const Instant now = read_clock();
  turned_away_.try_emplace(entrant, Period{now, now}).first->second.to = now;
}

void Timekeeper::make_up() {
  std::unique_lock lock{mutex_};
  read_clock();
  if (!outage_ && turned_away_.empty() && wall_ahead_by_ == Duration{}) return;
  lock.unlock();

  Instant now;
  Duration step{};
  std::map<std::string, Instant> closings;
  store_.write_lazily([&](Database& database) {
    // Transactions ask for the time, so the lock order is the store first and then `mutex_`. This lock is held past the
    // commit.
    lock.lock();
    now = read_clock();
    step = wall_ahead_by_;
    if (outage_) make_up_for_outage(database, *rules_, outage_->from, outage_->to);
    for (const auto& [entrant, period] : turned_away_)
      make_up_for_turning_away(database, entrant, period.from, period.to + time_to_send_again);
    if (step != Duration{}) move_with_the_clock(database, step);
    for (const Board& board : rules_->boards) {
      if (!board.closes) continue;
      // A jump forward skips time, as an outage does. A jump back reduces any postponement of the closing time.
      const Instant closes = step > Duration{} ? closing_after_outage(closing_of(board), now, now + step)
                                               : std::max(closing_of(board) + step, *board.closes);
      database.run("REPLACE INTO closings VALUES (?, ?, ?)", board.name, *board.closes, closes);
      closings[board.name] = closes;
    }
    record_heartbeat(database, now + step);
  });
  closings_ = std::move(closings);
  origin_ += step;
  made_up_until_ = now + step;
  still_out_ = false;
  outage_.reset();
  turned_away_.clear();
}

void Timekeeper::transact(Database::Access access, const Work& work) {
  std::unique_lock lock{mutex_};
  const Duration asked = read_clock() - origin_;
  lock.unlock();
  // `origin_` changes only under this lock.
  const std::lock_guard writing{writing_};
  const auto note_end = [&](bool failed) {
    lock.lock();
    still_out_ |= failed;
    if (const Instant end = read_clock(); failed || end - (origin_ + asked) > slowest_write)
      note_outage({origin_ + asked, end});
  };
  try {
    make_up();
    store_.transact(access, [&](Database& database) { work(database, origin_ + asked); });
  } catch (const MachineError&) {
    note_end(/*failed=*/true);
    throw;
  }
  note_end(/*failed=*/false);
}

void Timekeeper::write(std::int64_t entrant, const Work& work) {
  try {
    transact(Database::Access::write, work);
  } catch (const MachineError&) {
    note_failed_request(entrant);
    throw;
  }
}

void Timekeeper::beat(const Work& work) {
  transact(Database::Access::write_lazily, [&](Database& database, Instant arrival) {
    record_heartbeat(database, std::max(arrival, made_up_until_));
    work(database, arrival);
  });
}

}  // namespace seedjudge::contest
