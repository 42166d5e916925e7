#pragma once

#include <map>
#include <vector>

#include "contest/rules/score.hpp"
#include "contest/store/entrants.hpp"
#include "runs/store/record.hpp"

// Attempts and their results, as the database holds them.
namespace seedjudge::contest {

enum class Status {
  open,       ///< It awaits the Merkle root of its solutions.
  committed,  ///< It awaits solutions.
  verifying,
  queued,  ///< It awaits a worker.
  running,
  accepted,
  rejected,   ///< At least one solution was rejected. The others still count.
  abandoned,  ///< A deadline passed.
  annulled,   ///< An outage, or a fault of the workers or the challenge, spoilt it, so it counts for nothing.
};

enum class ResultState { wanted, queued, valid, rejected, unverifiable };

std::string_view name_of(Status status);
std::string_view name_of(ResultState state);

struct StoredAttempt {
  std::int64_t id = 0;
  Entrant entrant;
  std::string board;
  std::string solver;
  std::optional<Seed> seed;  ///< Absent if the instance is the organiser's file.
  std::int64_t first_nonce = 0;
  std::int64_t nonces = 1;
  std::int64_t counted = 1;  ///< How many of the nonces' solutions the server asks for.
  Status status = Status::open;
  std::optional<Digest> root;
  Instant registered{};
  std::optional<Instant> committed;
  std::optional<Instant> finished;
  std::optional<Instant> deadline;
  std::int64_t revision = 0;

  [[nodiscard]] bool has_verdict() const { return status == Status::accepted || status == Status::rejected; }
};

/// What has become of a nonce that the server asked for.
struct StoredResult {
  std::int64_t nonce = 0;
  ResultState state = ResultState::wanted;
  std::string upload;           ///< The name of its file.
  std::optional<Seconds> time;  ///< The solving time, on a timed board.
  std::optional<runs::Record> record;
};

/// The query for the names of all uploads that are on the record.
inline constexpr std::string_view select_uploads =
    "SELECT upload FROM results WHERE upload NOTNULL UNION ALL SELECT upload FROM sources WHERE upload NOTNULL";

/// Returns the new attempt's ID.
std::int64_t add_attempt(Database& database, const StoredAttempt& attempt, std::string_view request_key);
/// `deadline` is for the entrant's next step.
void set_status(Database& database, std::int64_t attempt, Status status, Instant now,
                std::optional<Instant> deadline = std::nullopt);
/// Has the attempt's entrant ranked again, for a change that leaves its status as it is.
void note_change(Database& database, std::int64_t attempt);
/// Moves an attempt on to `verifying` once all its solutions are in, and to its verdict once all are verified.
void settle(Database& database, std::int64_t attempt, Instant now);

/// Throws a Refusal if there is none.
StoredAttempt attempt_numbered(Database& database, std::int64_t id);
std::optional<StoredAttempt> attempt_with_key(Database& database, const Entrant& entrant, std::string_view request_key);

struct AttemptFilter {
  std::string board;
  std::optional<std::string> entrant;
  std::optional<std::int64_t> before;
  std::int64_t limit = 100;
  bool with_disqualified = true;
};
/// The latest first.
std::vector<StoredAttempt> list_attempts(Database& database, const AttemptFilter& filter);

std::vector<StoredResult> results_of(Database& database, std::int64_t attempt);
/// The results that rejudging has replaced, by when it did.
std::map<Instant, std::vector<StoredResult>> earlier_results_of(Database& database, std::int64_t attempt);
std::vector<ScoredAttempt> scored_attempts_of(Database& database, const Board& board, std::int64_t entrant);

}  // namespace seedjudge::contest
