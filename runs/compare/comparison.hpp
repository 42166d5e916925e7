#pragma once

#include <set>

#include "challenges/challenge.hpp"
#include "common/system/clock.hpp"
#include "runs/compare/duel.hpp"

namespace seedjudge {

inline constexpr std::size_t max_entrants = 32;
inline constexpr double default_confidence = 0.95;
/// Shorter times count as this, so that one case near zero cannot carry a mean.
inline constexpr Seconds compared_time_floor{1e-4};
/// Runs are not interleaved, so a machine's drift can make a smaller ratio of times, however many instances show it.
inline constexpr double time_margin = 1.05;

struct InstanceResult {
  Digest instance;
  std::uint64_t nonce = 0;
  std::string fault;  ///< The rejection's code. Empty if the solution is valid.
  std::int64_t quality = 0;
  Seconds seconds{};  ///< By the judge's clock.

  [[nodiscard]] bool valid() const { return fault.empty(); }
};

/// One run, as far as a comparison cares.
struct Entrant {
  std::string name;
  std::string solver;
  bool external = false;
  std::string instances;  ///< Where they come from, in words.
  std::optional<Seconds> time_limit;
  std::set<std::string> processors;
  std::set<std::string> gpus;
  std::vector<InstanceResult> results;
  /// Instances that it was asked for and lacks, though another entrant has them. They may be the hard ones.
  std::size_t pending = 0;
  bool sealed = true;
  bool proved = true;  ///< None of its verdicts rests on a sample.
};

/// An entrant on the shared instances. A score is a quality, or minus the logarithm of a floored time.
struct Standing {
  std::vector<double> scores;
  std::size_t valid = 0;
  std::size_t best = 0;              ///< Instances that it solved, and nobody solved better.
  double median = failed_score;      ///< Failures count as the worst scores.
  std::optional<double> valid_mean;  ///< It flatters an entrant that has failures.
  Seconds median_seconds{};

  [[nodiscard]] bool flawless() const { return valid == scores.size(); }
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
  double confidence = 0;              ///< That all pairs' median intervals hold at once.
  std::vector<Entrant> entrants;      ///< With the shared instances alone, in the first entrant's order.
  std::vector<Standing> standings;    ///< By entrant.
  std::vector<double> best_scores;    ///< By instance.
  std::vector<Pairing> pairings;      ///< Every pair, starting with those of the first entrant.
  std::optional<std::size_t> winner;  ///< Better than each of the others.
  std::vector<std::string> warnings;

  [[nodiscard]] std::size_t instances() const { return best_scores.size(); }
  /// A score as a quality or in seconds.
  [[nodiscard]] double value_of(double score) const { return ranking == Ranking::time ? std::exp(-score) : score; }
  /// A lead as a difference of qualities, or as how many times faster.
  [[nodiscard]] double difference_of(double lead) const { return ranking == Ranking::time ? std::exp(lead) : lead; }
};

/// Throws InputError for fewer than two, or more than `max_entrants`.
void check_entrant_count(std::size_t count);

/// Compares on the instances that all entrants have. An instance that occurs several times is paired in order.
/// Throws InputError for too few or too many entrants, or if they share no instance.
Comparison compare_entrants(std::string challenge, Ranking ranking, std::vector<Entrant> entrants,
                            double confidence = default_confidence);

}  // namespace seedjudge
