#include "contest/store/jobs.hpp"

#include <algorithm>

#include "common/text/format.hpp"
#include "contest/store/queue.hpp"

namespace seedjudge::contest {
namespace {

struct StoredJob {
  Round round;
  std::int64_t attempt = 0;
  std::int64_t first_nonce = 0;
  std::int64_t nonces = 0;
  std::int64_t starts = 0;
  std::int64_t failures = 0;
};

StoredJob job_numbered(Database& database, std::int64_t id) {
  Rows row = database.query("SELECT round, attempt, first_nonce, nonces, starts, failures FROM jobs WHERE id = ?", id);
  row.next();
  return {round_numbered(database, row.integer(0)),
          row.integer(1),
          row.integer(2),
          row.integer(3),
          row.integer(4),
          row.integer(5)};
}

/// An attempt's status is that of its job in the main round.
void show_status(Database& database, const StoredJob& job, Status status, Instant now) {
  if (!job.round.is_final)
    set_status(database, job.attempt, status, now);
  else if (status >= Status::accepted)
    note_change(database, job.attempt);
}

void free_job(Database& database, std::int64_t id, Instant not_before, Instant now) {
  database.run(
      "UPDATE jobs SET worker = NULL, lease_ends = NULL, finished = NULL, failed_by = NULL, not_before = ? WHERE id = "
      "?",
      not_before, id);
  show_status(database, job_numbered(database, id), Status::queued, now);
}

JobOrder order_of(Database& database, std::int64_t id, const ContestRules& rules) {
  const StoredJob job = job_numbered(database, id);
  const Board& board = rules.board(job.round.board);
  return {id,
          job.attempt,
          board.name,
          source_of(database, job.attempt).solver,
          job.round.terms,
          job.round.seed,
          job.first_nonce,
          job.nonces,
          board.verify_time,
          job.round.is_final,
          board.max_upload};
}

}  // namespace

void add_job(Database& database, std::int64_t round, std::int64_t attempt, std::int64_t first_nonce,
             std::int64_t nonces) {
  const std::int64_t entrant = attempt_numbered(database, attempt).entrant.id;
  database.run(
      "INSERT INTO jobs (round, attempt, entrant, first_nonce, nonces, turn) VALUES (?1, ?2, ?3, ?4, ?5, max("
      "coalesce((SELECT max(turn) + 1 FROM jobs WHERE entrant = ?3), 0), "
      "coalesce((SELECT min(turn) FROM jobs WHERE finished ISNULL), (SELECT max(turn) FROM jobs), 0)))",
      round, attempt, entrant, first_nonce, nonces);
}

std::optional<std::string> why_unfit(const WorkerOffer& worker, const Round& round) {
  const Terms& terms = round.terms;
  if (std::ranges::count(worker.generators, terms.generator()) == 0)
    return formatted("it needs the challenge {}{}", terms.generator(),
                     challenge_hash_in(terms.challenge).empty() ? "" : ", whose folder --challenge names");
  if (worker.machine == terms.machine && (terms.machine != gpu_machine || worker.has_gpu)) return std::nullopt;
  const bool is_of_kind =
      terms.machine == any_machine || terms.machine == cpu_machine ||
      (terms.machine == gpu_machine ? worker.has_gpu
                                    : lower_case(worker.hardware).find(terms.machine) != std::string::npos);
  if (!is_of_kind) return formatted("it needs a machine of the kind {}", quote(terms.machine));
  if (round.hardware.value_or(worker.hardware) != worker.hardware)
    return formatted("it is ranked on {}; 'seedjudge contest rejudge {}' frees it from that", *round.hardware,
                     round.board);
  return std::nullopt;
}

Dispatch lease_job(Database& database, const ContestRules& rules, const WorkerOffer& worker, Instant now) {
  Dispatch dispatch;
  std::optional<std::pair<std::int64_t, std::int64_t>> next;  // Its turn and ID.
  for (const std::int64_t id :
       database.numbers("SELECT DISTINCT round FROM jobs INDEXED BY unfinished_jobs WHERE finished ISNULL")) {
    const Round round = round_numbered(database, id);
    if (rules.find(round.board) == nullptr) continue;
    if (const auto cause = why_unfit(worker, round)) {
      dispatch.passed_over.push_back(formatted("board {} is left to other workers, as {}", round.board, *cause));
      continue;
    }
    dispatch.unfinished += database.number("SELECT count(*) FROM jobs WHERE round = ? AND finished ISNULL", id).value();
    Rows first = database.query(
        "SELECT CASE WHEN worker NOTNULL THEN -1 ELSE turn END AS place, id FROM jobs WHERE round = ?1 AND "
        "finished ISNULL AND (worker = ?2 OR (worker ISNULL AND (not_before <= ?3 OR failed_by != ?2))) "
        " ORDER BY place, id LIMIT 1",
        id, worker.id, now);
    if (!first.next()) continue;
    if (const std::pair found{first.integer(0), first.integer(1)}; !next || found < *next) next = found;
  }
  if (!next) return dispatch;

  const std::int64_t id = next->second;
  database.run("UPDATE jobs SET starts = starts + 1 WHERE id = ? AND worker ISNULL", id);
  database.run("UPDATE rounds SET hardware = ? WHERE id = (SELECT round FROM jobs WHERE id = ?) AND hardware ISNULL",
               worker.hardware, id);
  renew_lease(database, id, worker.id, now);
  dispatch.order = order_of(database, id, rules);
  return dispatch;
}

bool renew_lease(Database& database, std::int64_t job, const std::string& worker, Instant now) {
  database.run("UPDATE workers SET seen = ? WHERE id = ?", now, worker);
  if (database.run("UPDATE jobs SET worker = ? WHERE id = ? AND finished ISNULL AND worker ISNULL", worker, job) > 0)
    show_status(database, job_numbered(database, job), Status::running, now);
  return database.run("UPDATE jobs SET lease_ends = ? WHERE id = ? AND finished ISNULL AND worker = ?",
                      now + lease_time, job, worker) > 0;
}

void end_leases(Database& database, Instant now) {
  // A job that keeps outliving its workers may be what kills them, so it waits longer each time.
  for (const std::int64_t id : database.numbers("SELECT id FROM jobs WHERE lease_ends < ?", now))
    free_job(database, id, now + delay_after(job_numbered(database, id).starts), now);
}

void renew_all_leases(Database& database, Instant now) {
  database.run("UPDATE jobs SET lease_ends = ? WHERE lease_ends NOTNULL", now + lease_time);
}

void finish_job(Database& database, std::int64_t job, const JobReport& report, Instant now) {
  const StoredJob stored = job_numbered(database, job);
  const Terms& terms = stored.round.terms;
  const std::int64_t instances = terms.hidden.cases() * stored.nonces;
  bool fits = report.failure
                  ? report.hidden.empty()
                  : std::ssize(report.hidden) == instances && std::ssize(report.runs) == terms.hidden.cases();
  Json values = Json::array();
  bool all_valid = !report.failure;
  for (std::int64_t index = 0; fits && index < instances; ++index) {
    const InstanceReport* result = report.failure ? nullptr : &report.hidden[index];
    fits = result == nullptr || (result->case_number == index / stored.nonces &&
                                 std::cmp_equal(result->record.unit, stored.first_nonce + index % stored.nonces));
    const auto value = result != nullptr ? value_of(result->record, terms) : std::nullopt;
    values.push_back(value ? Json(*value) : Json{});
    all_valid &= value.has_value();
  }
  if (!fits)
    throw InputError{ErrorCode::count_mismatch, formatted("the report does not have the instances of job {}", job)};
  database.run("UPDATE jobs SET finished = ?, lease_ends = NULL, instance_values = ? WHERE id = ?", now, values.dump(),
               job);
  database.run("INSERT INTO reports VALUES (?, ?)", job, line_of(report_json(report)));
  show_status(database, stored, all_valid ? Status::accepted : Status::rejected, now);
}

void fail_job(Database& database, std::int64_t job, const std::string& worker, const std::string& cause, Instant now) {
  const StoredJob stored = job_numbered(database, job);
  database.run("UPDATE jobs SET failures = failures + 1, fault = ? WHERE id = ?", cause, job);
  if (stored.failures + 1 < max_failures) {
    // What this worker lacks, another may have.
    constexpr std::chrono::minutes time_for_others{1};
    free_job(database, job, workers_at(database, stored.round, now) > 1 ? now + time_for_others : now, now);
    database.run("UPDATE jobs SET failed_by = ? WHERE id = ?", worker, job);
    return;
  }
  database.run("UPDATE jobs SET finished = ?, lease_ends = NULL WHERE id = ?", now, job);
  show_status(database, stored, Status::annulled, now);
}

std::int64_t requeue_given_up_jobs(Database& database, Instant now) {
  const auto given_up = database.numbers("SELECT id FROM jobs WHERE finished NOTNULL AND instance_values ISNULL");
  for (const std::int64_t id : given_up) {
    database.run("UPDATE jobs SET starts = 0, failures = 0 WHERE id = ?", id);
    free_job(database, id, now, now);
    note_change(database, job_numbered(database, id).attempt);
  }
  return std::ssize(given_up);
}

std::optional<std::int64_t> place_in_queue(Database& database, std::int64_t attempt) {
  return database.number(
      "SELECT (SELECT count(*) FROM jobs AS ahead INDEXED BY unfinished_jobs WHERE finished ISNULL AND worker ISNULL "
      "AND turn <= own.turn AND (turn, id) <= (own.turn, own.id)) "
      "FROM jobs AS own WHERE attempt = ? AND finished ISNULL AND worker ISNULL ORDER BY turn LIMIT 1",
      attempt);
}

std::int64_t unfinished_jobs(Database& database) {
  return database.number("SELECT count(*) FROM jobs WHERE finished ISNULL").value_or(0);
}

void note_worker(Database& database, const std::string& name, const WorkerOffer& worker, Instant now) {
  constexpr std::chrono::days remembered{1};
  database.run("DELETE FROM workers WHERE seen < ?", now - remembered);
  database.run("REPLACE INTO workers VALUES (?, ?, ?, ?)", worker.id, name, line_of(offer_json(worker)), now);
}

std::int64_t workers_at(Database& database, const Round& round, Instant now) {
  std::int64_t fit = 0;
  for (Rows rows = database.query("SELECT offer FROM workers WHERE seen > ?", now - lease_time); rows.next();)
    fit += why_unfit(offer_in(parse_object(rows.text(0))), round) ? 0 : 1;
  return fit;
}

}  // namespace seedjudge::contest
