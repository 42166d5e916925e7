#include "knapsack.hpp"

#include <gtest/gtest.h>

#include "solvers/solver.hpp"

namespace seedjudge::knapsack {
namespace {

ThreadPool threads{1};
const Context context{threads};
const Knapsack::Instance three_items{.capacity = 10, .items = {{6, 9}, {5, 6}, {4, 8}}};

Verdict verdict_on(const Knapsack::Solution& taken) { return Knapsack::verify(three_items, taken, Seed{}, context); }

std::string fault_of(const Knapsack::Solution& taken) { return verdict_on(taken).rejection.value().message; }

Digest hash_for(std::string_view seed) {
  const auto instance = Knapsack::generate(Settings::parse("items=20"), Seed::from_text(seed), context);
  return Knapsack::describe(instance, context).hash;
}

TEST(Knapsack, ScoresAFullLoadByItsValue) { EXPECT_EQ(verdict_on({1, 0, 1}).quality, 17); }

TEST(Knapsack, RejectsALoadThatIsOneOver) { EXPECT_EQ(fault_of({1, 1, 0}), "the items weigh 11; the limit is 10"); }

TEST(Knapsack, RejectsAnItemTakenTwice) { EXPECT_EQ(fault_of({0, 0, 2}), "item 3 is taken 2 times"); }

TEST(Knapsack, RejectsTooFewChoices) { EXPECT_EQ(fault_of({1, 0}), "there are 2 choices for 3 items"); }

TEST(Knapsack, FollowsFromItsSeedAlone) {
  EXPECT_EQ(hash_for("a"), hash_for("a"));
  EXPECT_NE(hash_for("a"), hash_for("b"));
}

TEST(Greedy, TakesTheDensestItemsThatFit) {
  const auto solved = find_solver("knapsack", "greedy").solve(AnyInstance::holding(three_items), {context});
  EXPECT_EQ(solved.solution.as<Knapsack::Solution>(), (Knapsack::Solution{1, 0, 1}));
}

}  // namespace
}  // namespace seedjudge::knapsack
