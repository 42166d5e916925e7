#include <algorithm>
#include <numbers>
#include <numeric>

#include "runs/compare/wording.hpp"
#include "tests/runs/compare/entrants.hpp"
#include "tests/support/draws.hpp"

namespace seedjudge::test {
namespace {

using Finding = Duel::Finding;
using Values = std::vector<double>;

/// These two have median 0, as `normal` has.
double skewed(Random& random) { return std::exp(2 * normal(random)) - 1; }
double heavy_tailed(Random& random) { return std::tan(std::numbers::pi * (uniform(random) - 0.5)); }

Values sample(std::size_t count, double (*draw)(Random&), Random& random) {
  Values values(count);
  for (double& value : values) value = draw(random);
  return values;
}

Values one_to(int last) {
  Values values(last);
  std::iota(values.begin(), values.end(), 1);
  return values;
}

/// How often `trial` is true.
template <class Trial>
double rate_of(int trials, const Trial& trial) {
  int hits = 0;
  for (int i = 0; i < trials; ++i) hits += trial() ? 1 : 0;
  return static_cast<double>(hits) / trials;
}

TEST(Estimates, MatchTheTextbookTables) {
  const auto mean = statistics::estimate_mean(one_to(5), 0.95);
  EXPECT_DOUBLE_EQ(mean.value, 3);
  EXPECT_NEAR(mean.high, 3 + 2.776445 * std::sqrt(0.5), 1e-6);
  EXPECT_NEAR(mean.low, 3 - 2.776445 * std::sqrt(0.5), 1e-6);
  for (const auto& [count, rank] : {std::pair{6, 1}, {10, 2}, {20, 6}, {100, 40}, {100'000, 49'690}}) {
    const auto median = statistics::estimate_median(one_to(count), 0.95);
    EXPECT_EQ(median.value, (count + 1) / 2.0);
    EXPECT_EQ(median.low, rank);
    EXPECT_EQ(median.high, count + 1 - rank);
  }
  EXPECT_EQ(statistics::estimate_median(one_to(5), 0.95).low, -HUGE_VAL);
  EXPECT_EQ(statistics::estimate_mean(one_to(1), 0.95).high, HUGE_VAL);
}

TEST(Estimates, CoverTheTruthAsOftenAsTheySay) {
  // 0.01 is three standard errors of these rates.
  constexpr int trials = 4000;
  Random random{1};
  const auto covers = [](const statistics::IntervalEstimate& estimate) {
    return estimate.low <= 0 && estimate.high >= 0;
  };
  for (const std::size_t count : {6, 17, 100}) {
    EXPECT_NEAR(rate_of(trials, [&] { return covers(statistics::estimate_mean(sample(count, normal, random), 0.95)); }),
                0.95, 0.01);
    for (const auto draw : {normal, skewed, heavy_tailed}) {
      const double rate =
          rate_of(trials, [&] { return covers(statistics::estimate_median(sample(count, draw, random), 0.95)); });
      EXPECT_GE(rate, 0.94) << count;
      EXPECT_LE(rate, 0.98) << count;
    }
  }
}

TEST(Duel, NeedsSixStraightWins) {
  EXPECT_EQ(duel_of(Values(5, 1e6), Values(5, 0), 0.95).finding, Finding::too_early);
  EXPECT_EQ(duel_of(Values(6, 1), Values(6, 0), 0.95).finding, Finding::better);
  EXPECT_TRUE(duel_of(Values(6, 0), Values(6, 1), 0.95).second_leads);
}

TEST(Duel, WithholdsTheWinFromALeaderThatFailsMoreOrLosesBig) {
  Values leader(20, 1);
  leader[0] = failed_merit;
  EXPECT_EQ(duel_of(leader, Values(20, 0), 0.95).finding, Finding::ahead_but_fails_more);
  EXPECT_EQ(duel_of(Values(20, 0), leader, 0.95).finding, Finding::ahead_but_fails_more);
  leader[0] = -100;
  EXPECT_EQ(duel_of(leader, Values(20, 0), 0.95).finding, Finding::ahead_but_worse_mean);
  EXPECT_EQ(duel_of(Values(20, 0), leader, 0.95).finding, Finding::ahead_but_worse_mean);
}

TEST(Duel, FailingNeverHelps) {
  Random random{2};
  const auto favour = [](const Duel& duel) { return duel.finding != Finding::better ? 0 : duel.second_leads ? -1 : 1; };
  std::set<int> seen;
  for (int trial = 0; trial < 1500; ++trial) {
    const double lead = 2 * normal(random);
    const double failure_rate = trial % 2 == 0 ? 0 : 0.15;
    Values own(6 + random.below(25));
    Values other(own.size());
    for (std::size_t i = 0; i < own.size(); ++i) {
      own[i] = uniform(random) < failure_rate ? failed_merit : std::round(lead + heavy_tailed(random));
      other[i] = uniform(random) < failure_rate ? failed_merit : 0;
    }
    const Duel before = duel_of(own, other, 0.95);
    seen.insert(favour(before));
    for (double& merit : own) {
      const double kept = std::exchange(merit, failed_merit);
      const Duel after = duel_of(own, other, 0.95);
      merit = kept;
      ASSERT_LE(favour(after), favour(before));
      if (!before.median_lead || !after.median_lead) continue;
      ASSERT_LE(after.median_lead->value, before.median_lead->value);
    }
  }
  EXPECT_EQ(seen.size(), 3);
}

/// Whether some pair has a winner, among entrants whose first is better by `lead` standard deviations.
bool finds_a_winner(std::size_t count, std::size_t instances, double lead, Random& random) {
  std::vector<ComparedRun> entrants;
  for (std::size_t who = 0; who < count; ++who) {
    Values qualities = sample(instances, normal, random);
    for (double& quality : qualities) quality = 1000 * (quality + (who == 0 ? lead : 0));
    entrants.push_back(entrant_with("run", qualities));
  }
  return std::ranges::any_of(compare_entrants("test", Ranking::quality, entrants).pairings,
                             [](const Pairing& pairing) { return pairing.duel.finding == Finding::better; });
}

TEST(Comparison, SeldomFindsAWinnerAmongEqualsHoweverManyThereAre) {
  Random random{3};
  for (const std::size_t count : {2, 3, 8})
    EXPECT_LE(rate_of(1000, [&] { return finds_a_winner(count, 30, 0, random); }), 0.06) << count;
}

TEST(Comparison, FindsARealLead) {
  Random random{4};
  EXPECT_GE(rate_of(300, [&] { return finds_a_winner(2, 50, 1, random); }), 0.9);
}

TEST(Comparison, PairsByHashWhateverTheOrder) {
  ComparedRun second = entrant_with("b", {10, 25, 30, 39, 50});
  std::ranges::reverse(second.results);
  const Comparison comparison =
      compare_entrants("test", Ranking::quality, {entrant_with("a", {11, 20, 30, 40}), second});
  const Duel& duel = comparison.pairings.front().duel;
  EXPECT_EQ(std::tuple(duel.wins, duel.ties, duel.losses), std::tuple(2, 1, 1));
  EXPECT_EQ(duel.mean_lead->value, -0.75);
  EXPECT_EQ(comparison.standings[1].valid_mean, 26);
  EXPECT_EQ(comparison.standings[1].median, 27.5);
  EXPECT_EQ(comparison.warnings,
            std::vector<std::string>{"b has 5 results, of which 1 are left out: not every run has them."});
  EXPECT_EQ(verdict_sentence(comparison),
            "It is too early to say whether a or b is better: a wins 2 and loses 1 of 4 instances. Run more nonces.");
}

TEST(Comparison, PairsRepeatsOfOneInstanceInOrderAndSaysSo) {
  std::vector entrants{entrant_with("a", {1, 5, 9}), entrant_with("b", {2, 4, 9})};
  for (ComparedRun& entrant : entrants)
    for (InstanceResult& result : entrant.results) result.instance = {};
  const Comparison comparison = compare_entrants("test", Ranking::quality, entrants);
  EXPECT_EQ(comparison.best_merits, (Values{2, 5, 9}));
  EXPECT_TRUE(contains(comparison.warnings.at(0), "1 distinct among 3"));
}

TEST(Comparison, StatesTheLeadFromTheWinnersSide) {
  const Comparison comparison =
      compare_entrants("test", Ranking::quality,
                       {entrant_with("a", Values(6, 0)), entrant_with("b", {1000, 2000, 3000, 4000, 5000, 6000})});
  EXPECT_EQ(comparison.winner, 1);
  EXPECT_EQ(verdict_sentence(comparison),
            "b is better than a: it wins 6 and loses 0 of 6 instances, and is typically 3,500 higher in quality (95% "
            "interval +1,000 to +6,000).");
}

TEST(Comparison, NamesNoUnfinishedWinner) {
  ComparedRun leader = entrant_with("a", Values(10, 1));
  leader.pending = 2;
  const Comparison comparison = compare_entrants("test", Ranking::quality, {leader, entrant_with("b", Values(12, 0))});
  EXPECT_FALSE(comparison.winner);
  EXPECT_EQ(comparison.pairings.front().duel.finding, Finding::ahead_but_unfinished);
}

TEST(Comparison, FloorsEachTime) {
  ComparedRun forger = timed_entrant("a", 10, Seconds{0.02});
  forger.results[0].seconds = Seconds{1e-30};
  const Comparison comparison =
      compare_entrants("test", Ranking::time, {forger, timed_entrant("b", 10, Seconds{0.01})});
  EXPECT_NEAR(comparison.value_of(*comparison.standings[0].valid_mean), 0.02 * std::pow(0.005, 0.1), 1e-12);
  EXPECT_EQ(comparison.winner, 1);
  EXPECT_TRUE(contains(verdict_sentence(comparison), "typically 2 times as fast"));
  EXPECT_TRUE(contains(comparison.warnings.at(0), "under 0.1 ms on 1 of"));
}

TEST(Comparison, MentionsFailuresEvenWhereTimesAreAlike) {
  std::vector entrants{timed_entrant("a", 100, Seconds{1}), timed_entrant("b", 100, Seconds{1.01})};
  entrants[0].results[7].fault = "crashed";
  EXPECT_EQ(verdict_sentence(compare_entrants("test", Ranking::time, entrants)),
            "a and b are typically as fast as each other, within 5%, on 100 instances. a fails on 1 and b on 0.");
}

TEST(Comparison, TakesASmallSteadyRatioOfTimesForDriftAndWarnsOfOtherMachines) {
  std::vector entrants{timed_entrant("a", 500, Seconds{1}), timed_entrant("b", 500, Seconds{1.04})};
  entrants[0].processors = entrants[1].processors = {"one"};
  entrants[0].gpus = {"a GPU that the other had no use for"};
  const Comparison comparison = compare_entrants("test", Ranking::time, entrants);
  EXPECT_EQ(comparison.pairings.front().duel.finding, Finding::alike);
  EXPECT_TRUE(comparison.warnings.empty());
  entrants[1].processors = {"another"};
  EXPECT_TRUE(contains(compare_entrants("test", Ranking::time, entrants).warnings.at(0), "different machines"));
}

}  // namespace
}  // namespace seedjudge::test
