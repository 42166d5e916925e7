#pragma once

#include "contest/store/attempts.hpp"
#include "contest/store/store.hpp"
#include "contest/worker/job_report.hpp"

// The rounds of judged boards, with their entries and results. A board's latest main round ranks it, and the earlier
// ones are its history.
namespace seedjudge::contest {

struct Round {
  std::int64_t id = 0;
  std::string board;
  bool is_final = false;
  Terms terms;
  Seed seed;
  std::optional<std::string> hardware;  ///< Of the first worker to take one of its jobs.
  Instant started{};
};

/// Drops the unfinished jobs of the rounds that it replaces, and returns the round with its ID.
Round add_round(Database& database, Round round);
Round round_numbered(Database& database, std::int64_t id);
std::optional<Round> main_round_of(Database& database, const std::string& board);
/// The latest final round, unless the board has been rejudged since.
std::optional<Round> final_round_of(Database& database, const std::string& board);

struct RoundProgress {
  std::int64_t jobs = 0;
  std::int64_t judged = 0;
  std::int64_t given_up = 0;  ///< The workers failed at these, and they wait for the organiser.

  [[nodiscard]] bool is_complete() const { return judged + given_up == jobs; }
};
RoundProgress progress_of(Database& database, std::int64_t round);

struct StoredSource {
  Contender solver;
  std::optional<std::string> upload;  ///< The name of its archive, unless the solver is built in.
  std::optional<Digest> hash;
};

/// Records an attempt with its source, and queues it for the board's main round. Returns its ID.
std::int64_t add_entry(Database& database, StoredAttempt attempt, std::string_view request_key,
                       const StoredSource& source);
/// Throws a Refusal if the attempt is not on a judged board.
StoredSource source_of(Database& database, std::int64_t attempt);
/// The tar archive of that source. Throws a Refusal if it has none.
std::filesystem::path source_archive_of(Store& store, std::int64_t attempt);

/// The attempt that the entrant has chosen for the final round, if they have.
std::optional<std::int64_t> choice_of(Database& database, const std::string& board, std::int64_t entrant);

/// The entrants of whose jobs in this round the workers have given up some.
std::vector<std::string> given_up_in(Database& database, std::int64_t round);

/// An attempt's values in a round, leg after leg.
struct RoundValues {
  std::vector<std::optional<double>> values;
  std::vector<std::size_t> legs;  ///< How many of them each leg has.
};
RoundValues values_in_round(Database& database, std::int64_t round, std::int64_t attempt);
/// All of an entrant's attempts on a judged board, with their values in this round.
std::vector<ScoredAttempt> scored_entries_of(Database& database, const Round& round, std::int64_t entrant);

/// What the workers have reported of an attempt in one round, with the legs joined.
struct Judging {
  Round round;
  JobReport report;
  std::vector<Facts> machines;  ///< Of each hidden result.
};
/// The oldest first.
std::vector<Judging> judgings_of(Database& database, std::int64_t attempt);

}  // namespace seedjudge::contest
