#include "contest/referee/final_round.hpp"

#include <algorithm>

#include "common/random.hpp"
#include "contest/store/jobs.hpp"

namespace seedjudge::contest {

std::vector<Place> places_of(std::vector<Entry> entries, Ranking ranking, std::span<const std::size_t> legs) {
  std::vector<Place> places;
  for (Entry& entry : entries) {
    std::int64_t rank = entry.score ? std::ssize(places) + 1 : 0;
    if (!places.empty() && entry.score) {
      Place& ahead = places.back();
      ahead.against_next = compare_in_pairs(ahead.entry, entry, ranking, legs);
      if (ahead.entry.solved == entry.solved && ahead.entry.score == entry.score) rank = ahead.rank;
    }
    places.push_back({std::move(entry), rank});
  }
  return places;
}

Round start_final_round(Database& database, const Board& board, std::vector<std::int64_t> attempts, Instant now) {
  Round round = main_round_of(database, board.name).value();
  round.is_final = true;
  round.terms.hidden = board.final_instances;
  round.terms.shown = {};
  round.terms.seed.reset();
  round.seed = Seed::from_entropy();
  round.started = now;
  round = add_round(database, round);
  add_legs(database, round, std::move(attempts));
  return round;
}

void add_legs(Database& database, const Round& round, std::vector<std::int64_t> attempts) {
  const std::int64_t nonces = round.terms.hidden.nonces;
  const std::int64_t legs = std::min(final_legs, nonces);
  Random random{Seed::from_entropy().word(0)};
  for (std::int64_t leg = 0; leg < legs; ++leg) {
    random.shuffle(std::span{attempts});
    const auto [first, end] = shard_range(nonces, {static_cast<std::size_t>(leg), static_cast<std::size_t>(legs)});
    for (const std::int64_t attempt : attempts) add_job(database, round.id, attempt, first, end - first);
  }
  for (const std::int64_t attempt : attempts) note_change(database, attempt);
}

FinalRound results_of_final(Database& database, const Round& round) {
  const auto first_hash = [](const Terms& terms) {
    return terms.hidden.files.empty() ? std::nullopt : std::optional{terms.hidden.files[0][0].hash};
  };
  const bool is_new = round.terms.hidden.files.empty() ||
                      first_hash(round.terms) != first_hash(main_round_of(database, round.board)->terms);
  FinalRound results{round.id, round.started, is_new, progress_of(database, round.id), given_up_in(database, round.id)};
  if (!results.progress.is_complete()) return results;
  std::vector<Entry> entries;
  std::vector<std::size_t> legs;
  for (const std::int64_t id : database.numbers("SELECT DISTINCT attempt FROM jobs JOIN entrants ON entrants.id = "
                                                "entrant WHERE round = ? AND disqualified ISNULL",
                                                round.id)) {
    const StoredAttempt attempt = attempt_numbered(database, id);
    RoundValues found = values_in_round(database, round.id, id);
    if (std::ssize(found.values) < round.terms.hidden.size()) continue;
    legs = std::move(found.legs);
    (attempt.entrant.id == baselines_entrant ? results.baselines : entries)
        .push_back(judged_entry(round.terms.ranking, attempt.entrant.name,
                                {.id = id, .solver = attempt.solver, .values = std::move(found.values)}));
  }
  std::ranges::sort(entries, ranks_before);
  std::ranges::sort(results.baselines, ranks_before);
  results.places = places_of(std::move(entries), round.terms.ranking, legs);
  return results;
}

}  // namespace seedjudge::contest
