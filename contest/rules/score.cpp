#include "contest/rules/score.hpp"

#include <algorithm>
#include <cmath>
#include <limits>
#include <map>
#include <set>

#include "common/report/statistics.hpp"

namespace seedjudge::contest {
namespace {

constexpr double total_error = 0.05;

/// Says whether the attempt improved on the entry's best for its instance.
bool improve(Entry& entry, const ScoredAttempt& attempt) {
  if (attempt.values.empty() || !attempt.values.front()) return false;
  const Best found{attempt.first_nonce, *attempt.values.front(), attempt.id};
  const auto place = std::ranges::lower_bound(entry.bests, found.nonce, {}, &Best::nonce);
  if (place == entry.bests.end() || place->nonce != found.nonce)
    entry.bests.insert(place, found);
  else if (found.value > place->value)
    *place = found;
  else
    return false;
  return true;
}

void give_score(Entry& entry, const Board& board, std::int64_t attempts) {
  for (const Best& best : entry.bests) entry.values.push_back(best.value);
  if (entry.values.empty()) return;
  entry.mean = statistics::mean(entry.values);
  if (board.kind == BoardKind::fixed) {
    entry.solved = std::ssize(entry.bests);
    entry.score = entry.mean;
  } else if (std::ssize(entry.values) >= least_ranked_instances) {
    entry.interval = interval_of(entry.values, attempts);
    entry.score = entry.interval->low;
  }
}

}  // namespace

Interval interval_of(std::vector<double> values, std::int64_t attempts) {
  std::ranges::sort(values);
  const auto count = static_cast<double>(values.size());
  const double error = total_error / (static_cast<double>(attempts) * (attempts + 1));
  // The margin is this factor times the square root of the sum of squared deviations.
  const double factor = statistics::student_quantile(1 - error, count - 1) / std::sqrt(count * (count - 1));

  // The lower end is highest when all values are capped at one level. For each count of values that stay below the cap,
  // the best cap is where the derivative is zero, or else at the next value.
  double low = values.front();
  double mean = 0;
  double squares = 0;
  for (std::size_t i = 0; i < values.size(); ++i) {
    const double kept = i + 1.0;
    const double step = values[i] - mean;
    mean += step / kept;
    squares += step * (values[i] - mean);

    const double share_cut = (count - kept) / count;
    const double slope = kept * (factor * factor * kept - share_cut);
    const double next = values[std::min(i + 1, values.size() - 1)];
    const double rise = (slope > 0 ? std::clamp(mean + std::sqrt(squares / slope), values[i], next) : next) - mean;
    low = std::max(low, mean + share_cut * rise - factor * std::sqrt(squares + kept * share_cut * rise * rise));
  }
  return {low, mean + factor * std::sqrt(squares)};
}

Interval shown(const Board& board, const Interval& interval) {
  if (board.better == Better::more) return interval;
  return {board.ranking == Ranking::time ? std::max(-interval.high, 0.0) : -interval.high, -interval.low};
}

Entry judged_entry(Ranking ranking, const std::string& entrant, const ScoredAttempt& attempt) {
  Entry entry{.id = attempt.id,
              .entrant = entrant,
              .solver = attempt.solver,
              .attempts = 1,
              .latest_attempt = attempt.id,
              .since = attempt.time.value_or(Instant{}),
              .by_instance = attempt.values};
  for (const auto& value : attempt.values)
    if (value) entry.values.push_back(*value);
  entry.solved = std::ssize(entry.values);
  if (entry.values.empty()) return entry;
  std::vector<double> terms = entry.values;
  if (ranking == Ranking::time)
    for (double& term : terms) term = std::log(-term);
  entry.mean = ranking == Ranking::time ? -std::exp(statistics::mean(terms)) : statistics::mean(terms);
  entry.score = entry.mean;
  return entry;
}

std::vector<Entry> entries_of(const Board& board, const std::string& entrant, std::span<const ScoredAttempt> attempts) {
  std::vector<Entry> entries;
  if (board.kind == BoardKind::judged) {
    for (const ScoredAttempt& attempt : attempts) entries.push_back(judged_entry(board.ranking, entrant, attempt));
    std::ranges::sort(entries, ranks_before);
    return entries;
  }
  const bool fixed = board.kind == BoardKind::fixed;
  const double worst = board.worst_value();
  std::map<std::string, Entry> by_solver;
  // Attempts count in the order of registration. Otherwise an entrant could finish a good attempt and leave an earlier,
  // bad one open.
  std::set<std::string> held_up;
  for (const ScoredAttempt& attempt : attempts) {
    const Entry first{.id = attempt.id, .entrant = entrant, .solver = attempt.solver, .latest_attempt = attempt.id};
    Entry& entry = by_solver.try_emplace(fixed ? "" : attempt.solver, first).first->second;
    ++entry.attempts;
    if (attempt.annulled) continue;
    if (attempt.abandoned) ++entry.abandoned;
    if (!attempt.time) held_up.insert(attempt.solver);
    if (fixed) {
      if (!attempt.time || !improve(entry, attempt)) continue;
    } else {
      if (held_up.contains(attempt.solver)) continue;
      for (const auto& value : attempt.values) entry.values.push_back(std::max(value.value_or(worst), worst));
    }
    entry.solver = attempt.solver;
    entry.latest_attempt = attempt.id;
    entry.since = std::max(entry.since, *attempt.time);
  }

  entries.reserve(by_solver.size());
  for (auto& [solver, entry] : by_solver) {
    give_score(entry, board, std::ranges::count(attempts, false, &ScoredAttempt::annulled));
    entries.push_back(std::move(entry));
  }
  std::ranges::sort(entries, ranks_before);
  return entries;
}

std::int64_t penalty_score_after(const Board& board, std::span<const ScoredAttempt> attempts) {
  if (board.kind != BoardKind::fresh || !board.penalty_sinks) return board.penalty_score;
  constexpr std::int64_t lowest = std::numeric_limits<std::int64_t>::min();
  double worst = 0;
  for (const ScoredAttempt& attempt : attempts)
    for (const auto& value : attempt.values) worst = std::min(worst, value.value_or(0));
  if (worst > default_penalty_score) return board.penalty_score;
  std::int64_t penalty_score = board.penalty_score;
  while (penalty_score > lowest && penalty_score > 2 * worst)
    penalty_score = penalty_score < lowest / 10 ? lowest : 10 * penalty_score;
  return penalty_score;
}

bool ranks_before(const Entry& first, const Entry& second) {
  if (first.solved != second.solved) return first.solved > second.solved;
  if (first.score != second.score) return first.score > second.score;
  return first.latest_attempt < second.latest_attempt;
}

}  // namespace seedjudge::contest
