#pragma once

#include "contest/store/rounds.hpp"

// The workers' queue. A worker holds a job on a lease, and a job leaves the queue only in the transaction that stores
// its report, so it counts once however often it is started.
namespace seedjudge::contest {

/// Entrants take turns, so one entrant's backlog holds up nobody else.
void add_job(Database& database, std::int64_t round, std::int64_t attempt, std::int64_t first_nonce,
             std::int64_t nonces);

/// Why the worker cannot take the round's jobs, if it cannot. Unless the organiser has declared a worker to be of the
/// board's kind, it must also have the same hardware as the first that worked on the round.
std::optional<std::string> why_unfit(const WorkerOffer& worker, const Round& round);

struct Dispatch {
  std::optional<JobOrder> order;
  std::int64_t unfinished = 0;           ///< Jobs that this worker could take, now or if their workers die.
  std::vector<std::string> passed_over;  ///< A sentence for each board whose jobs it cannot take.
};
/// Leases the next job on the boards of `rules` to the worker. One that holds a job already gets that one again.
Dispatch lease_job(Database& database, const ContestRules& rules, const WorkerOffer& worker, Instant now);
/// Whether the job is still this worker's, or has gone to no other. If so, the worker has a new lease on it.
bool renew_lease(Database& database, std::int64_t job, const std::string& worker, Instant now);
/// Frees the jobs whose leases have ended.
void end_leases(Database& database, Instant now);
/// Gives every running job a new lease, since workers cannot renew theirs while the server is down.
void renew_all_leases(Database& database, Instant now);

/// Both need the lease. A report that does not fit its job is an InputError.
void finish_job(Database& database, std::int64_t job, const JobReport& report, Instant now);
/// The worker failed, which is not the entry's fault. After `max_failures` the job is given up.
void fail_job(Database& database, std::int64_t job, const std::string& worker, const std::string& cause, Instant now);
/// Queues the jobs that were given up again, and says how many there were.
std::int64_t requeue_given_up_jobs(Database& database, Instant now);

/// From 1, among the jobs that await a worker. Nothing unless one of the attempt's does.
std::optional<std::int64_t> place_in_queue(Database& database, std::int64_t attempt);
std::int64_t unfinished_jobs(Database& database);

void note_worker(Database& database, const std::string& name, const WorkerOffer& worker, Instant now);
/// How many workers that could take the round's jobs have been heard from within a lease's time.
std::int64_t workers_at(Database& database, const Round& round, Instant now);

}  // namespace seedjudge::contest
