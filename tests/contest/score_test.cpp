#include "contest/rules/score.hpp"

#include <gtest/gtest.h>

#include <algorithm>
#include <cmath>
#include <functional>

#include "common/report/statistics.hpp"
#include "common/text.hpp"
#include "tests/support/draws.hpp"

namespace seedjudge::contest {
namespace {

constexpr double true_mean = 1000;
constexpr double true_deviation = 100;

/// One entrant, whose solver's quality is normal with the mean and deviation above.
class Career {
 public:
  explicit Career(std::uint64_t seed) : random_{seed} {}

  std::vector<double> solve(int nonces) {
    std::vector<double> values(nonces);
    for (double& value : values) value = true_mean + true_deviation * test::normal(random_);
    return values;
  }
  void send(const std::string& solver, const std::vector<double>& values) {
    attempts_.push_back({std::ssize(attempts_) + 1, solver, 0, Instant{}, false, {values.begin(), values.end()}});
  }
  void abandon(const std::string& solver, int nonces) {
    attempts_.push_back({std::ssize(attempts_) + 1, solver, 0, Instant{}, true, {}});
    attempts_.back().values.resize(nonces);
  }
  /// The higher the penalty score, the less a cheat risks.
  double score() const { return entries_of(Board{.penalty_score = 0}, "ada", attempts_).front().score.value_or(0); }

 private:
  Random random_;
  std::vector<ScoredAttempt> attempts_;
};

struct Payoff {
  double mean_score = 0;
  double share_inflated = 0;  ///< Of careers that end with a score above the true mean.
};

Payoff payoff_of(const std::function<void(Career&)>& strategy, int careers = 200) {
  Payoff payoff;
  for (int seed = 0; seed < careers; ++seed) {
    Career career{mix64(seed)};
    strategy(career);
    payoff.mean_score += career.score() / careers;
    payoff.share_inflated += career.score() > true_mean ? 1.0 / careers : 0;
  }
  return payoff;
}

Payoff honest_payoff(int nonces, int careers = 200) {
  return payoff_of([&](Career& career) { career.send("one", career.solve(nonces)); }, careers);
}

TEST(ContestInterval, IsStudentsAtNinetyFivePercentForAFirstAttempt) {
  // Eight each of 0 and 2: the mean is 1, its standard error 1 / sqrt(15), and t is 2.13145.
  std::vector<double> values(16, 0.0);
  std::fill_n(values.begin(), 8, 2.0);
  EXPECT_NEAR(interval_of(values, 1).low, 1 - 2.13145 / std::sqrt(15), 1e-5);
  EXPECT_NEAR(interval_of(values, 1).high, 1 + 2.13145 / std::sqrt(15), 1e-5);
  // The fourth attempt leaves an error of 0.05 / 20, for which t is 3.28604.
  EXPECT_NEAR(interval_of(values, 4).low, 1 - 3.28604 / std::sqrt(15), 1e-5);
}

TEST(ContestInterval, IsNotDraggedDownByOneGreatResult) {
  std::vector<double> values(16, 5.0);
  values.back() = 1e6;
  EXPECT_EQ(interval_of(values, 1).low, 5);
}

TEST(ContestInterval, NeverRisesWhenAValueIsSpoilt) {
  Random random{1};
  for (int trial = 0; trial < 2000; ++trial) {
    std::vector<double> values(16 + random.below(16));
    for (double& value : values) value = std::pow(random.below(1000), 1 + trial % 3);
    const std::int64_t attempts = 1 + random.below(50);
    const double before = interval_of(values, attempts).low;
    double& spoilt = trial % 2 == 0 ? *std::ranges::max_element(values) : values.front();
    spoilt *= random.below(1000) / 1000.0;
    ASSERT_LE(interval_of(values, attempts).low, before * (1 + 1e-12)) << trial;
  }
}

TEST(ContestStrategy, AnHonestAttemptOverstatesAsOftenAsTheIntervalSays) {
  EXPECT_NEAR(honest_payoff(64, 2000).share_inflated, 0.025, 0.012);
  EXPECT_GT(honest_payoff(256).mean_score, honest_payoff(16).mean_score + 30);
}

TEST(ContestStrategy, ManySmallAttemptsUnderNewNamesDoNotPay) {
  for (const int attempts : {2, 4, 16}) {
    const Payoff split = payoff_of([&](Career& career) {
      for (int attempt = 0; attempt < attempts; ++attempt) career.send(concat(attempt), career.solve(16));
    });
    EXPECT_LT(split.mean_score, honest_payoff(16 * attempts).mean_score - 5) << attempts;
    EXPECT_LE(split.share_inflated, 0.05) << attempts;
  }
}

TEST(ContestStrategy, TheSameAttemptsWouldInflateTheBestMean) {
  Career career{7};
  double best = 0;
  for (int attempt = 0; attempt < 16; ++attempt) best = std::max(best, statistics::mean(career.solve(16)));
  EXPECT_GT(best, true_mean + 20);
}

TEST(ContestStrategy, StoppingWhenLuckyDoesNotPay) {
  const Payoff stopped = payoff_of([](Career& career) {
    career.send("one", career.solve(16));
    for (int attempt = 0; attempt < 24 && career.score() <= true_mean; ++attempt) career.send("one", career.solve(2));
  });
  EXPECT_LE(stopped.share_inflated, 0.05);
  EXPECT_LT(stopped.mean_score, honest_payoff(64).mean_score);
}

TEST(ContestStrategy, AbandoningBadAttemptsDoesNotPay) {
  for (const bool renames : {false, true}) {
    const Payoff picky = payoff_of([&](Career& career) {
      for (int attempt = 0; attempt < 8; ++attempt) {
        const std::string solver = renames ? concat(attempt) : "one";
        if (const auto values = career.solve(16); statistics::mean(values) > true_mean)
          career.send(solver, values);
        else
          career.abandon(solver, 16);
      }
    });
    EXPECT_LT(picky.mean_score, honest_payoff(128).mean_score - 5) << renames;
    EXPECT_LE(picky.share_inflated, 0.05) << renames;
  }
}

TEST(ContestStrategy, DroppingSingleUnluckyInstancesDoesNotPay) {
  const Payoff picky = payoff_of([](Career& career) {
    for (int attempt = 0; attempt < 64; ++attempt)
      if (const auto values = career.solve(1); values.front() > true_mean - true_deviation)
        career.send("one", values);
      else
        career.abandon("one", 1);
  });
  EXPECT_LT(picky.mean_score, honest_payoff(16).mean_score);
}

TEST(ContestStrategy, FlatteningResultsToFakeCertaintyDoesNotPay) {
  const Payoff flat = payoff_of([](Career& career) {
    for (int attempt = 0; attempt < 16; ++attempt)
      career.send(concat(attempt), std::vector(16, std::ranges::min(career.solve(16))));
  });
  EXPECT_LT(flat.mean_score, honest_payoff(16).mean_score);
  EXPECT_LE(flat.share_inflated, 0.05);
}

TEST(ContestEntry, HasNoScoreBelowSixteenInstances) {
  Career career{1};
  career.send("one", career.solve(15));
  EXPECT_EQ(career.score(), 0);
  career.send("one", career.solve(1));
  EXPECT_GT(career.score(), 800);
}

TEST(ContestEntry, WaitsForAnEarlierAttemptThatIsLeftOpen) {
  const std::vector<std::optional<double>> good(16, 9.0);
  const std::vector<ScoredAttempt> attempts{
      {1, "one"}, {2, "one", 0, Instant{}, false, good}, {3, "two", 0, Instant{}, false, good}};
  const std::vector<Entry> entries = entries_of(Board{}, "ada", attempts);
  EXPECT_EQ(entries.front().solver, "two");
  EXPECT_EQ(entries.front().score, 9);
  EXPECT_FALSE(entries.back().score);
}

TEST(ContestEntry, CountsAMissingLapAsTheLongestAttempt) {
  const Board board{.kind = BoardKind::timed, .most_nonces = 20, .time_per_nonce = std::chrono::seconds{3}};
  const std::vector<ScoredAttempt> attempts{{1, "one", 0, Instant{}, false, {-2.0, std::nullopt}}};
  EXPECT_EQ(entries_of(board, "ada", attempts).front().values, (std::vector{-2.0, -60.0}));
}

TEST(ContestEntry, OnAFixedBoardKeepsEachBestAndPutsACopyBehindItsOriginal) {
  const Board board{.kind = BoardKind::fixed, .instances = 2};
  const auto entry_with = [&](const std::vector<std::tuple<int, int, double>>& solutions) {
    std::vector<ScoredAttempt> attempts;
    attempts.reserve(solutions.size());
    for (const auto& [id, nonce, value] : solutions) attempts.push_back({id, "any", nonce, Instant{}, false, {value}});
    return entries_of(board, "someone", attempts).front();
  };
  const Entry original = entry_with({{1, 0, -9}, {2, 1, -5}, {3, 0, -7}, {8, 0, -8}, {9, 0, -7}});
  EXPECT_EQ(original.score, -6);
  EXPECT_TRUE(ranks_before(original, entry_with({{4, 0, -7}, {5, 1, -5}})));
  EXPECT_TRUE(ranks_before(original, entry_with({{6, 1, -1}})));
}

}  // namespace
}  // namespace seedjudge::contest
