#include "challenges/hypergraph/balance.hpp"
#include "challenges/hypergraph/hashes.hpp"
#include "challenges/hypergraph/limits.hpp"
#include "challenges/hypergraph/load.hpp"
#include "common/error.hpp"
#include "tests/scratch.hpp"

namespace seedjudge::hypergraph {
namespace {

Instance loaded(std::string_view hmetis, std::string_view track, std::string_view fixed = "") {
  const test::Scratch scratch;
  std::vector files{scratch.write("g.hgr", hmetis)};
  if (!fixed.empty()) files.push_back(scratch.write("g.fix", fixed));
  return load_instance(Settings::parse(track).completed(input_track_keys(), "track key"), files);
}

std::string refusal(std::string_view hmetis, std::string_view track, std::string_view fixed = "") {
  return test::message_of<InputError>([&] { loaded(hmetis, track, fixed); });
}

TEST(Balance, EpsilonIsExactAsWrittenInDecimal) {
  EXPECT_EQ(epsilon_limits(200, 2, {15, 100}), (WeightLimits{0, 115}));
  EXPECT_EQ(epsilon_limits(9216, 64, {3, 100}).most, 148);
  EXPECT_EQ(epsilon_limits(7, 2, {0, 1}).most, 4);
  EXPECT_EQ(epsilon_limits(max_weight, 2, {999'999'999'999'999'999, 1}).most, max_weight);
}

TEST(Balance, TigsLimitIsNotThatOfEpsilon) { EXPECT_EQ(tig_limits(9216, 64).most, 149); }

TEST(Balance, UbfactorCompoundsOverTheLevelsOfBisection) {
  EXPECT_EQ(ubfactor_limits(1000, 1, {5, 1}), (WeightLimits{1000, 1000}));
  EXPECT_EQ(ubfactor_limits(1000, 2, {5, 1}), (WeightLimits{450, 550}));
  EXPECT_EQ(ubfactor_limits(1000, 4, {5, 1}), (WeightLimits{203, 302}));  // 202.5 and 302.5
  EXPECT_EQ(ubfactor_limits(900, 3, {5, 1}), (WeightLimits{243, 363}));   // 300 * 0.81 and 300 * 1.21
  // From Python's fractions.
  EXPECT_EQ(ubfactor_limits(max_weight, 65536, {1'234'567, 1'000'000}), (WeightLimits{92126193365, 203048082847}));
}

TEST(Track, IsSpelledOneWayAndSetsTheRules) {
  EXPECT_EQ(loaded("0 200", "parts=2").track, "parts=2,epsilon=0.03");
  EXPECT_EQ(loaded("0 200", "parts=2").rules.max_part_weight, 103);
  EXPECT_EQ(loaded("0 200", "parts=2,max_part_weight=999").rules.max_part_weight, 200);

  const Instance instance = loaded("0 200", "Objective=CUT, ubfactor=2.50, parts=02");
  EXPECT_EQ(instance.track, "parts=2,ubfactor=2.5,objective=cut");
  EXPECT_EQ(instance.rules.min_part_weight, 95);
  EXPECT_EQ(instance.rules.max_part_weight, 105);
  EXPECT_EQ(instance.rules.objective, Objective::cut);
}

TEST(Track, RefusesBadValuesBeforeReadingTheFile) {
  EXPECT_TRUE(test::contains(refusal("bad", "epsilon=0.1"), "the number of parts"));
  EXPECT_TRUE(test::contains(refusal("bad", "parts=65537"), "the limit of 65536"));
  EXPECT_TRUE(test::contains(refusal("bad", "parts=2,epsilon=-0.1"), "epsilon is '-0.1'"));
  EXPECT_TRUE(test::contains(refusal("bad", "parts=2,ubfactor=50"), "it must be below 50"));
  EXPECT_TRUE(test::contains(refusal("bad", "parts=2,epsilon=0.1,ubfactor=5"), "only one of"));
  EXPECT_TRUE(test::contains(refusal("bad", "parts=2,fixed=f", "0\n"), "at most one fix file"));
}

TEST(Feasibility, NamesWhyNoPartitionExists) {
  EXPECT_TRUE(test::contains(refusal("0 3", "parts=4"), "4 parts need a node each, but the hypergraph has 3"));
  EXPECT_TRUE(test::contains(refusal("0 2 10\n1\n9", "parts=2"), "node 2 has weight 9, above a part's limit of 5"));
  EXPECT_TRUE(test::contains(refusal("0 7", "parts=2,max_part_weight=3"), "cannot hold the total weight of 7"));
  EXPECT_TRUE(test::contains(refusal("0 11", "parts=4,ubfactor=5"), "cannot fill 4 parts of weight at least 3"));
  EXPECT_TRUE(test::contains(refusal("0 3 10\n4\n4\n4", "parts=2"), "3 nodes each have more than half"));
}

TEST(Feasibility, NamesWhyTheFixedNodesLeaveNoPartition) {
  EXPECT_TRUE(
      test::contains(refusal("0 4", "parts=2", "1\n1\n1\n-1"), "fixed in part 1 have weight 3, above the limit of 2"));
  EXPECT_TRUE(test::contains(refusal("0 3", "parts=3,epsilon=2", "0\n0\n-1"),
                             "too few free nodes (1) for the parts that have no fixed node (2)"));
  EXPECT_TRUE(test::contains(refusal("0 4 10\n2\n2\n3\n1", "parts=2", "0\n1\n-1\n-1"), "a free node has weight 3"));
  EXPECT_TRUE(test::contains(refusal("0 4 10\n30\n30\n20\n20", "parts=4,ubfactor=5", "0\n1\n-1\n-1"),
                             "the parts need weight 42"));
}

TEST(Limits, KeepEverySumExactInJson) {
  EXPECT_EQ(loaded("1 2 11\n9007199254740991 1 2\n9007199254740990\n1", "parts=1").rules.max_part_weight, max_weight);
  EXPECT_TRUE(test::contains(refusal("0 2 10\n9007199254740991\n1", "parts=1"), "total node weight is past the limit"));
  EXPECT_TRUE(test::contains(refusal("1 3 1\n4503599627370496 1 2 3", "parts=1"), "km1 could pass the limit"));
}

// The expected values come from Python's hashlib and struct, following docs/hypergraph.md.
TEST(Hashes, FollowTheDocumentedEncoding) {
  const Digest graph = hash_hypergraph(Hypergraph::weighted({{0, 2, 5}, {0, 2, 0, 1, 2}}, {1, 2, 3}, {7, 9}));
  const Rules rules{2, 1, 4, Objective::cut, {free_node, 1, free_node}};
  EXPECT_EQ(graph.hex(), "d75ec04a532c1d9fe7e45ca09503a288e6f66c40faf40b2a7349da6c66056dd4");
  EXPECT_EQ(hash_instance(graph, rules).hex(), "5b04427150bcf3af972b0cc15952ac84a1a9fc99daa189ebe560d2478a0fa030");
  EXPECT_EQ(hash_partition({0, 1, 0}).hex(), "04588bc08949b78dcf549a9e9c0512a15222e5dac58ad9c9b79c699fb6abd235");
}

}  // namespace
}  // namespace seedjudge::hypergraph
