#include "verifier/hypergraph/verify.hpp"

#include <gtest/gtest.h>

#include "tests/support/solving.hpp"

namespace seedjudge::hypergraph {
namespace {

/// Node weights 1, 2, 3, 4; the edge {0, 1, 2} weighs 5 and the edge {2, 3} weighs 7.
Instance four_nodes(Rules rules) {
  return {Hypergraph::weighted({{0, 3, 5}, {0, 1, 2, 2, 3}}, {1, 2, 3, 4}, {5, 7}), std::move(rules)};
}

std::string reason(const Rules& rules, const Partition& partition) {
  return verify_partition(four_nodes(rules), partition).rejection.value().message;
}

TEST(Verifier, ScoresAValidPartitionByItsObjective) {
  const Partition partition{0, 1, 2, 0};
  const Verdict verdict = verify_partition(four_nodes({.parts = 3, .max_part_weight = 5}), partition);
  EXPECT_EQ(test::fact(verdict.metrics, "km1"), 17);
  EXPECT_EQ(test::fact(verdict.metrics, "cut"), 12);
  EXPECT_EQ(test::fact<double>(verdict.metrics, "imbalance"), 0.25);
  EXPECT_EQ(verdict.quality, -17);
  EXPECT_EQ(verify_partition(four_nodes({3, 0, 5, Objective::cut}), partition).quality, -12);
}

TEST(Verifier, NamesThePlaceWhatItHoldsAndWhatIsAllowed) {
  const Rules rules{
      .parts = 2, .min_part_weight = 4, .max_part_weight = 7, .fixed = {free_node, 0, free_node, free_node}};
  EXPECT_EQ(reason(rules, {0, 0, 1}), "the partition places 3 nodes; the hypergraph has 4");
  EXPECT_EQ(reason(rules, {0, 0, 2, 7}), "node 3 is in part 2; parts are 0 to 1");
  EXPECT_EQ(reason(rules, {0, 1, 1, 0}), "node 2 is in part 1; it is fixed in part 0");
  EXPECT_EQ(reason(rules, {1, 0, 0, 0}), "part 0 has weight 9; the limit is 7");
  EXPECT_EQ(reason(rules, {0, 0, 1, 1}), "part 0 has weight 3; the lower limit is 4");
  EXPECT_EQ(reason({2, 0, 10}, {0, 0, 0, 0}), "part 1 is empty; every part must hold at least 1 node");
}

TEST(Verifier, HoldsEachPartToItsOwnLimitsInEachKindOfWeight) {
  Instance instance = four_nodes({.parts = 2});
  instance.graph.further_node_weights = {{5, 0, 1, 2}};
  instance.rules.set_limits({{0, 8}, {0, 4}, {0, 6}, {2, 6}});

  const Verdict valid = verify_partition(instance, Partition{0, 0, 0, 1});
  EXPECT_EQ(valid.quality, -7);
  EXPECT_EQ(test::fact<double>(valid.metrics, "imbalance"), 0.5);  // Part 0 has 6 of the second kind's 8.
  const Rejection heavy = verify_partition(instance, Partition{0, 0, 1, 0}).rejection.value_or(Rejection{});
  EXPECT_EQ(heavy.message, "part 0 has weight 7 of kind 2; the limit is 6");
  EXPECT_EQ(test::fact(heavy.where, "weight_kind"), 2);
  EXPECT_EQ(verify_partition(instance, Partition{0, 1, 0, 1}).rejection.value_or(Rejection{}).message,
            "part 1 has weight 6 of kind 1; the limit is 4");
}

TEST(Verifier, GivesARejectionMetricsButNoQuality) {
  const Verdict verdict = verify_partition(four_nodes({.parts = 2, .max_part_weight = 5}), Partition{0, 0, 0, 1});
  EXPECT_EQ(test::fact(verdict.metrics, "km1"), 7);
  EXPECT_EQ(verdict.quality, std::nullopt);
}

TEST(TigQuality, RoundsHalvesAwayFromZeroAndClamps) {
  EXPECT_EQ(tig_quality(75, 100), 250'000);
  EXPECT_EQ(tig_quality(127, 128), 7'813);  // 7812.5
  EXPECT_EQ(tig_quality(129, 128), -7'813);
  EXPECT_EQ(tig_quality(5000, 100), -10'000'000);
}

}  // namespace
}  // namespace seedjudge::hypergraph
