#include "runs/compare/comparison.hpp"

#include <algorithm>
#include <array>
#include <map>
#include <numeric>

#include "common/text.hpp"
#include "common/text/format.hpp"
#include "common/text/user_text.hpp"
#include "runs/store/job.hpp"

namespace seedjudge {
namespace {

using Hash = decltype(Digest::bytes);

std::set<Hash> instances_of(const ComparedRun& entrant) {
  std::set<Hash> hashes;
  for (const InstanceResult& result : entrant.results) hashes.insert(result.instance.bytes);
  return hashes;
}

/// The parts between commas that both names have, as the folders of a sweep do. Without any, it is the name of a linked
/// solver, or else both names.
std::string joint_name(const ComparedRun& first, const ComparedRun& second) {
  const std::vector<std::string> theirs = pieces_of(second.name, ",");
  std::string common;
  for (const std::string& piece : pieces_of(first.name, ","))
    if (std::ranges::count(theirs, piece) > 0) common += formatted("{}{}", common.empty() ? "" : ",", piece);
  if (!common.empty()) return common;
  return first.external ? formatted("{}+{}", first.name, second.name) : first.solver;
}

void join(ComparedRun& entrant, const ComparedRun& more) {
  entrant.name = joint_name(entrant, more);
  entrant.instances += "; " + more.instances;
  entrant.processors.insert(more.processors.begin(), more.processors.end());
  entrant.gpus.insert(more.gpus.begin(), more.gpus.end());
  entrant.pending += more.pending;
  entrant.sealed &= more.sealed;
  entrant.proved &= more.proved;
  entrant.verified &= more.verified;
  entrant.timed &= more.timed;
  for (InstanceResult result : more.results) {
    const ScoredTrack& track = more.tracks[result.track];
    result.track = std::ranges::find(entrant.tracks, track.name, &ScoredTrack::name) - entrant.tracks.begin();
    if (result.track == entrant.tracks.size()) entrant.tracks.push_back(track);
    entrant.results.push_back(std::move(result));
  }
}

/// Drops the results that some entrant lacks, puts the rest in one order, and returns how many instances they are of.
std::size_t keep_shared(std::vector<ComparedRun>& entrants) {
  std::map<Hash, std::vector<std::vector<std::size_t>>> positions;
  for (const InstanceResult& result : entrants.front().results)
    positions[result.instance.bytes].resize(entrants.size());
  for (std::size_t who = 0; who < entrants.size(); ++who)
    for (std::size_t at = 0; at < entrants[who].results.size(); ++at)
      if (const auto found = positions.find(entrants[who].results[at].instance.bytes); found != positions.end())
        found->second[who].push_back(at);

  std::vector<std::vector<std::size_t>> rows;
  std::size_t distinct = 0;
  for (const auto& [hash, by_entrant] : positions) {
    std::size_t repeats = SIZE_MAX;
    for (const auto& own : by_entrant) repeats = std::min(repeats, own.size());
    distinct += repeats > 0 ? 1 : 0;
    for (std::size_t repeat = 0; repeat < repeats; ++repeat) {
      std::vector<std::size_t>& row = rows.emplace_back();
      for (const auto& own : by_entrant) row.push_back(own[repeat]);
    }
  }
  std::ranges::sort(rows);
  for (std::size_t who = 0; who < entrants.size() && distinct > 0; ++who) {
    std::vector<InstanceResult> kept;
    kept.reserve(rows.size());
    for (const auto& row : rows) kept.push_back(std::move(entrants[who].results[row[who]]));
    entrants[who].results = std::move(kept);
  }
  return distinct;
}

[[noreturn]] void refuse_disjoint(std::span<const ComparedRun> entrants) {
  std::string message = "the runs share no instance; run them with the same track, seed and nonces";
  for (const ComparedRun& entrant : entrants)
    message += formatted("\n  {} has {}: {}", entrant.name, entrant.results.size(), entrant.instances);
  throw InputError{ErrorCode::wrong_instance, message};
}

double merit_of(const InstanceResult& result, const Comparison& comparison) {
  if (!result.valid()) return failed_merit;
  if (comparison.ranking == Ranking::quality) return oriented(result.quality.number(), comparison.better);
  return -std::log(std::max(runs::scored_time_floor, result.seconds).count());
}

/// A double would take large whole qualities that differ for equal.
long double exact_merit_of(const InstanceResult& result, const Comparison& comparison) {
  if (!result.valid() || comparison.ranking == Ranking::time || !result.quality.is_whole())
    return merit_of(result, comparison);
  const auto whole = static_cast<long double>(std::int64_t{result.quality});
  return comparison.better == Better::more ? whole : -whole;
}

Placing standing_of(const ComparedRun& entrant, const Comparison& comparison) {
  Placing standing;
  std::vector<double> valid_merits;
  std::vector<double> seconds;
  for (const InstanceResult& result : entrant.results) {
    standing.merits.push_back(merit_of(result, comparison));
    if (result.valid()) valid_merits.push_back(standing.merits.back());
    seconds.push_back(result.seconds.count());
  }
  standing.valid = valid_merits.size();
  standing.median = statistics::median(standing.merits);
  if (!valid_merits.empty()) standing.valid_mean = statistics::mean(valid_merits);
  standing.median_seconds = Seconds{statistics::median(std::move(seconds))};
  return standing;
}

void add_standings(Comparison& comparison) {
  const std::vector<ComparedRun>& entrants = comparison.entrants;
  for (const ComparedRun& entrant : entrants) comparison.standings.push_back(standing_of(entrant, comparison));
  for (std::size_t i = 0; i < entrants.front().results.size(); ++i) {
    long double best = failed_merit;
    for (const ComparedRun& entrant : entrants) best = std::max(best, exact_merit_of(entrant.results[i], comparison));
    comparison.best_merits.push_back(static_cast<double>(best));
    for (std::size_t who = 0; who < entrants.size(); ++who)
      if (best != failed_merit && exact_merit_of(entrants[who].results[i], comparison) == best)
        ++comparison.standings[who].best;
  }
}

/// Shared instances are the same for all, so the first entrant says which track each belongs to.
void add_scores(Comparison& comparison) {
  const ComparedRun& first = comparison.entrants.front();
  const bool by_time = comparison.ranking == Ranking::time;
  for (std::size_t who = 0; who < comparison.entrants.size(); ++who) {
    std::vector<runs::Score> scores;
    scores.reserve(first.tracks.size());
    for (const ScoredTrack& track : first.tracks)
      scores.emplace_back(Scoring{comparison.ranking, comparison.better, track.worst});
    const std::vector<InstanceResult>& results = comparison.entrants[who].results;
    for (std::size_t i = 0; i < results.size(); ++i)
      if (results[i].valid()) scores[first.results[i].track].add_valid(results[i].quality, results[i].seconds);
    // A failure's points may dwarf the rest. They come last, so that rounding cannot favour the poorer valid results.
    for (std::size_t i = 0; i < results.size(); ++i)
      if (!results[i].valid()) scores[first.results[i].track].add_failure();
    Placing& standing = comparison.standings[who];
    std::vector<double> terms;
    for (std::size_t track = 0; track < scores.size(); ++track) {
      if (scores[track].instances() == 0) continue;
      if (who == 0) comparison.tracks.push_back(first.tracks[track].name);
      const double score = standing.track_scores.emplace_back(scores[track].value());
      terms.push_back(by_time ? std::log(score) : score);
    }
    standing.score = terms.size() == 1 ? standing.track_scores.front()
                     : by_time         ? std::exp(statistics::mean(terms))
                                       : statistics::mean(terms);
  }
}

void add_ranks(Comparison& comparison) {
  std::vector<std::size_t>& order = comparison.order;
  order.resize(comparison.entrants.size());
  std::iota(order.begin(), order.end(), 0);
  // Scores may be equal only because failures have rounded the valid results away.
  std::vector<long double> valid_sums(order.size());
  for (const std::size_t who : order)
    for (const InstanceResult& result : comparison.entrants[who].results)
      if (result.valid()) valid_sums[who] += exact_merit_of(result, comparison);
  std::ranges::sort(order, {}, [&](std::size_t who) {
    const Placing& standing = comparison.standings[who];
    return std::tuple{comparison.winner != who, -oriented(standing.score, comparison.better),
                      comparison.instances() - standing.valid, -valid_sums[who], who};
  });
  for (std::size_t place = 0; place < order.size(); ++place) comparison.standings[order[place]].rank = place + 1;
}

/// The two entrants' merits, less the second's wherever both are valid. Then even a double keeps every lead.
std::array<std::vector<double>, 2> relative_merits(const Comparison& comparison, std::size_t first,
                                                   std::size_t second) {
  std::array merits{comparison.standings[first].merits, comparison.standings[second].merits};
  for (std::size_t i = 0; i < comparison.instances() && comparison.ranking == Ranking::quality; ++i) {
    const InstanceResult& own = comparison.entrants[first].results[i];
    const InstanceResult& other = comparison.entrants[second].results[i];
    if (!own.valid() || !other.valid()) continue;
    merits[0][i] = static_cast<double>(exact_merit_of(own, comparison) - exact_merit_of(other, comparison));
    merits[1][i] = 0;
  }
  return merits;
}

void add_pairings(Comparison& comparison) {
  const std::size_t count = comparison.entrants.size();
  // Bonferroni: each pair gets an equal share of the risk.
  const double confidence = 1 - (1 - comparison.confidence) * 2 / static_cast<double>(count * (count - 1));
  const double margin = comparison.ranking == Ranking::time ? std::log(time_margin) : 0;
  std::vector<std::size_t> beaten(count);
  for (std::size_t first = 0; first < count; ++first)
    for (std::size_t second = first + 1; second < count; ++second) {
      const auto [own, other] = relative_merits(comparison, first, second);
      Pairing pairing{first, second, duel_of(own, other, confidence, margin)};
      if (pairing.duel.finding == Duel::Finding::better) {
        if (comparison.entrants[pairing.leader()].pending > 0)
          pairing.duel.finding = Duel::Finding::ahead_but_unfinished;
        else if (++beaten[pairing.leader()] == count - 1)
          comparison.winner = pairing.leader();
      }
      comparison.pairings.push_back(pairing);
    }
}

/// `sizes` says how many results each entrant had before the shared ones were kept, which are of `distinct` instances.
void warn_of_unequal_instances(Comparison& comparison, std::span<const std::size_t> sizes, std::size_t distinct) {
  for (std::size_t who = 0; who < sizes.size(); ++who) {
    const ComparedRun& entrant = comparison.entrants[who];
    if (entrant.pending > 0)
      comparison.warnings.push_back(formatted("{} is unfinished: it lacks {} of the instances that another run has.",
                                              entrant.name, entrant.pending));
    if (sizes[who] > comparison.instances())
      comparison.warnings.push_back(formatted("{} has {} results, of which {} are left out: not every run has them.",
                                              entrant.name, sizes[who], sizes[who] - comparison.instances()));
  }
  if (distinct < comparison.instances())
    comparison.warnings.push_back(
        formatted("Instances repeat, with {} distinct among {}, so the verdict says nothing of any others.", distinct,
                  comparison.instances()));
}

void warn_of_weak_records(Comparison& comparison) {
  for (const ComparedRun& entrant : comparison.entrants) {
    if (!entrant.sealed && !entrant.verified)
      comparison.warnings.push_back(formatted(
          "{} is unsealed, so its records may be unfinished or edited; audit --partial verifies them.", entrant.name));
    if (!entrant.proved)
      comparison.warnings.push_back(
          formatted("{} has verdicts that rest on a sample; audit recounts them.", entrant.name));
  }
}

/// An entrant that names none may have had one that it did not use.
bool names_several(std::span<const ComparedRun> entrants, std::set<std::string> ComparedRun::*models) {
  std::set<std::string> all;
  for (const ComparedRun& entrant : entrants) all.insert((entrant.*models).begin(), (entrant.*models).end());
  return all.size() > 1;
}

void warn_of_unequal_terms(Comparison& comparison) {
  const std::vector<ComparedRun>& entrants = comparison.entrants;
  const bool by_time = comparison.ranking == Ranking::time;
  if (names_several(entrants, &ComparedRun::processors) || names_several(entrants, &ComparedRun::gpus))
    comparison.warnings.push_back(
        formatted("The runs come from different machines, so their times {}",
                  by_time ? "compare the machines as much as the solvers."
                          : "cannot be compared, nor can qualities that a time limit cut short."));
  if (std::ranges::any_of(entrants, [&](const ComparedRun& one) { return one.time_limit != entrants[0].time_limit; }))
    comparison.warnings.emplace_back("The runs had different time limits.");
  if (by_time &&
      std::ranges::any_of(entrants, [&](const ComparedRun& one) { return one.external != entrants[0].external; }))
    comparison.warnings.emplace_back(
        "An external solver's time includes handing over the instance and the answer, and a command's includes its "
        "start; a built-in solver's does not.");
  const auto is_floored = [](const InstanceResult& result) {
    return result.valid() && result.seconds < runs::scored_time_floor;
  };
  for (const ComparedRun& entrant : entrants)
    if (const auto floored = std::ranges::count_if(entrant.results, is_floored); by_time && floored > 0)
      comparison.warnings.push_back(
          formatted("{} took under 0.1 ms on {} of the instances, which counts as 0.1 ms. Use a larger track.",
                    entrant.name, floored));
}

}  // namespace

std::string ComparedRun::solver_with_settings() const {
  return std::string{trim(formatted("{} {}", solver, runs::text_of(settings)))};
}

Duel Comparison::duel_between(std::size_t first, std::size_t second) const {
  if (first > second) return duel_between(second, first).reversed();
  // The pairs of all earlier entrants come before.
  return pairings[first * (2 * entrants.size() - first - 1) / 2 + (second - first - 1)].duel;
}

bool share_an_instance(std::span<const ComparedRun> entrants) {
  std::set<Hash> shared = instances_of(entrants.front());
  for (const ComparedRun& entrant : entrants.subspan(1))
    std::erase_if(shared, [own = instances_of(entrant)](const Hash& hash) { return !own.contains(hash); });
  return !shared.empty();
}

std::vector<ComparedRun> spanning_tracks(std::vector<ComparedRun> entrants) {
  if (share_an_instance(entrants)) return entrants;
  std::vector<ComparedRun> joined;
  for (const ComparedRun& entrant : entrants) {
    const std::set<Hash> own = instances_of(entrant);
    const auto twin = std::ranges::find_if(joined, [&](const ComparedRun& other) {
      return other.solver_with_settings() == entrant.solver_with_settings() && other.time_limit == entrant.time_limit &&
             std::ranges::none_of(other.results,
                                  [&](const auto& result) { return own.contains(result.instance.bytes); });
    });
    if (twin == joined.end())
      joined.push_back(entrant);
    else
      join(*twin, entrant);
  }
  for (std::size_t who = 0; who < joined.size(); ++who)
    if (std::ranges::count(joined, joined[who].name, &ComparedRun::name) > 1)
      joined[who].name += formatted(" ({})", who + 1);
  return joined.size() > 1 && share_an_instance(joined) ? joined : entrants;
}

void check_entrant_count(std::size_t count) {
  if (count < 2 || count > max_entrants)
    throw InputError{ErrorCode::out_of_range,
                     formatted("a comparison takes from 2 to {} runs, not {}", max_entrants, count)};
}

Comparison compare_entrants(std::string challenge, Ranking ranking, std::vector<ComparedRun> entrants,
                            double confidence, Better better) {
  check_entrant_count(entrants.size());
  std::vector<std::size_t> sizes;
  sizes.reserve(entrants.size());
  for (const ComparedRun& entrant : entrants) sizes.push_back(entrant.results.size());
  const std::size_t distinct = keep_shared(entrants);
  if (distinct == 0) refuse_disjoint(entrants);

  Comparison comparison{std::move(challenge), ranking, better, confidence, std::move(entrants)};
  add_standings(comparison);
  add_scores(comparison);
  add_pairings(comparison);
  add_ranks(comparison);
  warn_of_unequal_instances(comparison, sizes, distinct);
  warn_of_unequal_terms(comparison);
  warn_of_weak_records(comparison);
  return comparison;
}

}  // namespace seedjudge
