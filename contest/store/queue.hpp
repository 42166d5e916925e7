#pragma once

#include <map>

#include "contest/store/attempts.hpp"

// The solutions that await a verdict. A task leaves the queue only in the transaction that stores its verdict.
namespace seedjudge::contest {

/// How often the verifier may fail on a solution before it is given up.
inline constexpr std::int64_t max_failures = 3;

struct QueuedSolution {
  std::int64_t id = 0;
  StoredAttempt attempt;
  std::int64_t nonce = 0;
  std::string upload;
  std::int64_t failures = 0;
};

/// How long a task that has been started so often must wait before it starts again.
Duration delay_after(std::int64_t starts);

/// Entrants take turns, so one entrant's backlog holds up nobody else.
void enqueue(Database& database, const StoredAttempt& attempt, std::int64_t nonce);

/// Returns the next task on the boards of `rules` that is due and not in `running`, which maps tasks to their entrants.
/// No entrant gets more than `most_each` at once.
///
/// Each start is recorded before the work begins. A task that was started several times and never finished may be what
/// crashes the server, so its delay doubles each time and other tasks go first.
std::optional<QueuedSolution> start_task(Database& database, const ContestRules& rules,
                                         const std::map<std::int64_t, std::int64_t>& running, std::int64_t most_each,
                                         Instant now);

void finish_task(Database& database, const QueuedSolution& task, const runs::Record& record, Instant now);
/// The verifier crashed or ran out of time or memory. The last failure makes the solution unverifiable.
void fail_task(Database& database, const QueuedSolution& task, const std::string& cause, Instant now);

/// Queues the unverifiable solutions again, and says how many there were.
std::int64_t requeue_unverifiable(Database& database, Instant now);

/// The same for all solutions of a board, whose present verdicts are kept as history.
std::int64_t requeue_board(Database& database, const std::string& board, Instant now);

std::int64_t queue_length(Database& database);

}  // namespace seedjudge::contest
