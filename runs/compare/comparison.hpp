#pragma once

#include <set>

#include "challenges/challenge.hpp"
#include "common/system/clock.hpp"
#include "runs/compare/duel.hpp"
#include "runs/score.hpp"

namespace seedjudge {

inline constexpr std::size_t max_entrants = 256;
inline constexpr double default_confidence = 0.95;
/// Runs are not interleaved, so a machine's drift can make a smaller ratio of times, however many instances show it.
inline constexpr double time_margin = 1.05;

struct InstanceResult {
  Digest instance;
  std::uint64_t nonce = 0;
  std::string fault;  ///< The rejection's code. Empty if the solution is valid.
  Quality quality;
  Seconds seconds{};      ///< By the judge's clock.
  std::size_t track = 0;  ///< Its place in the entrant's `tracks`.

  [[nodiscard]] bool valid() const { return fault.empty(); }
};

struct ScoredTrack {
  std::string name;
  std::optional<Quality> worst;  ///< See `Scoring`.
};

/// One run, or one solver's runs on several tracks, as far as a comparison cares.
struct ComparedRun {
  std::string name;
  std::string solver;
  Settings settings;
  std::vector<ScoredTrack> tracks{ScoredTrack{}};
  bool external = false;
  std::string instances;  ///< Where they come from, in words.
  std::optional<Seconds> time_limit;
  std::set<std::string> processors;
  std::set<std::string> gpus;
  std::vector<InstanceResult> results;
  /// Instances that it was asked for and lacks, though another entrant has them. They may be the hard ones.
  std::size_t pending = 0;
  bool sealed = true;
  bool proved = true;     ///< None of its verdicts rests on a sample.
  bool verified = false;  ///< Its solutions were verified for this comparison, so it needs no manifest.
  bool timed = true;      ///< Its results have times.

  [[nodiscard]] std::string solver_with_settings() const;
};

/// An entrant on the shared instances.
struct Placing {
  std::size_t rank = 0;  ///< From 1.
  /// The mean of the tracks' scores. Where time ranks it is their geometric mean, so that no track outweighs the rest.
  double score = 0;
  std::vector<double> track_scores;  ///< See `runs::Score`.
  std::vector<double> merits;
  std::size_t valid = 0;
  std::size_t best = 0;              ///< Instances that it solved, and nobody solved better.
  double median = failed_merit;      ///< Failures count as the worst merits.
  std::optional<double> valid_mean;  ///< It flatters an entrant that has failures.
  Seconds median_seconds{};

  [[nodiscard]] bool flawless() const { return valid == merits.size(); }
};

struct Pairing {
  std::size_t first = 0;
  std::size_t second = 0;
  Duel duel;

  [[nodiscard]] std::size_t leader() const { return duel.second_leads ? second : first; }
  [[nodiscard]] std::size_t trailer() const { return duel.second_leads ? first : second; }
};

struct Comparison {
  std::string challenge;
  Ranking ranking = Ranking::quality;
  Better better = Better::more;
  double confidence = 0;              ///< That all pairs' median intervals hold at once.
  std::vector<ComparedRun> entrants;  ///< With the shared instances alone, in the first entrant's order.
  std::vector<Placing> standings;     ///< By entrant.
  std::vector<double> best_merits;    ///< By instance.
  std::vector<Pairing> pairings;      ///< Every pair, starting with those of the first entrant.
  std::optional<std::size_t> winner;  ///< Better than each of the others.
  std::vector<std::string> warnings;
  std::vector<std::string> tracks;  ///< Those that have shared instances.
  std::vector<std::size_t>
      order;  ///< The entrants by rank: the winner if there is one, and then from the best score down.

  [[nodiscard]] std::size_t leader() const { return order.front(); }
  /// As the first of two different entrants sees it.
  [[nodiscard]] Duel duel_between(std::size_t first, std::size_t second) const;
  [[nodiscard]] std::size_t instances() const { return best_merits.size(); }
  /// A merit as a quality or in seconds.
  [[nodiscard]] double value_of(double merit) const {
    return ranking == Ranking::time ? std::exp(-merit) : oriented(merit, better);
  }
  /// A lead as a difference of qualities, or as how many times faster.
  [[nodiscard]] double difference_of(double lead) const { return ranking == Ranking::time ? std::exp(lead) : lead; }
};

/// Throws InputError for fewer than two, or more than `max_entrants`.
void check_entrant_count(std::size_t count);

/// Runs on several tracks share no instance. If so, this joins each solver's runs into one entrant that spans the
/// tracks, provided that the joined entrants can be compared. Otherwise it changes nothing.
std::vector<ComparedRun> spanning_tracks(std::vector<ComparedRun> entrants);
bool share_an_instance(std::span<const ComparedRun> entrants);

/// Compares on the instances that all entrants have. An instance that occurs several times is paired in order.
/// Throws InputError for too few or too many entrants, or if they share no instance.
Comparison compare_entrants(std::string challenge, Ranking ranking, std::vector<ComparedRun> entrants,
                            double confidence = default_confidence, Better better = Better::more);

}  // namespace seedjudge
