#pragma once

#include <atomic>
#include <deque>

#include "contest/referee/timekeeper.hpp"
#include "contest/rules/commitment.hpp"
#include "contest/store/attempts.hpp"
#include "contest/store/store.hpp"
#include "contest/store/upload.hpp"

namespace seedjudge::contest {

struct AttemptRequest {
  std::string board;
  std::string solver;
  std::int64_t nonces = 0;
  std::string key;  ///< An idempotency key that the entrant chooses, so that a repeated request counts once.
};

/// A finished solution of one instance of a fixed board.
struct FixedSolution {
  std::string board;
  std::string solver;
  std::int64_t nonce = 0;
  /// The file's hash. With it, a repeated request is answered even after the board has closed.
  std::optional<Digest> hash;
};

/// A solver's source for a judged board.
struct EntryRequest {
  std::string board;
  std::string solver;
  Settings settings;
};

void record_definition(Database& database, const Board& board);
/// Throws InputError if the board has attempts that were made under another definition.
void require_not_redefined(Database& database, const Board& board);

/// Implements the contest's protocol. Any thread may call it. A call's effects are on the disk when it returns,
/// repeating a call changes nothing, and a call that breaks the rules throws a Refusal.
class Referee {
 public:
  /// Resumes the contest where it stopped. Throws InputError if a board with attempts has been redefined.
  Referee(const ContestRules& rules, Store& store, Clock clock);

  /// Goes on under other rules, and returns them with the terms that are in force. It throws as the constructor does,
  /// and then nothing has changed.
  const ContestRules& adopt(const ContestRules& rules);

  /// These stay valid after other rules are adopted.
  [[nodiscard]] const ContestRules& rules() const { return *rules_; }
  [[nodiscard]] Store& store() const { return store_; }
  [[nodiscard]] Instant now() const { return time_.now(); }
  /// The board with the closing time that is in force, which an outage may have put off.
  [[nodiscard]] Board in_force(Board board) const;
  [[nodiscard]] Phase phase(const Board& board) const;
  [[nodiscard]] const Board& board(std::string_view name) const { return rules().board(name); }
  /// The board as it is for an entrant, who may have an extension. Without one, it has the latest of all closing times.
  [[nodiscard]] Board extended(Database& database, const Board& board, std::optional<std::int64_t> entrant) const;
  /// The seed, if `viewer` may know it yet.
  [[nodiscard]] std::optional<Seed> visible_seed(const StoredAttempt& attempt,
                                                 const std::optional<Entrant>& viewer) const;

  /// Registers an attempt. Its seed is drawn only now, so nobody can solve its instances in advance.
  StoredAttempt register_attempt(const Entrant& entrant, const AttemptRequest& registration);
  /// On a timed board: starts the clock of one nonce, and gives the seed of its instance.
  Seed start_timed_solve(const Entrant& entrant, std::int64_t id, std::int64_t nonce);
  /// Stops that clock, now that the hash has fixed the solution. Returns the time taken, less any outage.
  Seconds stop_timed_solve(const Entrant& entrant, std::int64_t id, std::int64_t nonce, const Digest& file_hash);
  /// Records the Merkle root of the solutions, and only then draws the nonces whose solutions must be uploaded.
  void commit(const Entrant& entrant, std::int64_t id, const Digest& root);
  void receive(const Entrant& entrant, std::int64_t id, std::int64_t nonce, const MerkleBranch& branch,
               const Body& body);

  /// Stores a solution for a fixed board, and returns the ID of the attempt that represents it.
  std::int64_t receive(const Entrant& entrant, const FixedSolution& solution, const Body& body);

  /// Stores a solver's source for a judged board, queues it, and returns the ID of the attempt that represents it. The
  /// same source under the same name and settings is the same attempt.
  std::int64_t enter(const Entrant& entrant, const EntryRequest& entry, const Body& body);
  /// Names the entrant's attempt for the final round of its board, in place of their best one, until it closes.
  void choose(const Entrant& entrant, std::int64_t id);

  /// Ends the attempts and leases whose time has passed, and records a heartbeat. Call it at start-up and then
  /// frequently.
  void expire();

 private:
  Upload store_upload(const Entrant& entrant, const Body& body, std::int64_t limit);
  void require_room(Database& database, const Entrant& entrant, const Body& body) const;
  StoredAttempt timed_attempt(Database& database, const Entrant& entrant, std::int64_t id, std::int64_t nonce) const;

  std::deque<ContestRules> adopted_;
  std::atomic<const ContestRules*> rules_ = nullptr;
  Store& store_;
  mutable Timekeeper time_;
};

}  // namespace seedjudge::contest
