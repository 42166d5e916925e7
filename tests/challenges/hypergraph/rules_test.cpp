#include "challenges/hypergraph/balance/limits.hpp"
#include "challenges/hypergraph/feasibility.hpp"
#include "challenges/hypergraph/hashes.hpp"
#include "challenges/hypergraph/limits.hpp"
#include "challenges/hypergraph/load.hpp"
#include "common/error.hpp"
#include "common/random.hpp"
#include "tests/support/scratch.hpp"

namespace seedjudge::hypergraph {
namespace {

using test::because;

/// If there are `limits`, the track gets them as its max_part_weights.
Instance loaded(std::string_view hmetis, std::string_view track, std::string_view fixed = "",
                std::string_view limits = "") {
  const test::Scratch scratch;
  std::vector files{scratch.write("g.hgr", hmetis)};
  if (!fixed.empty()) files.push_back(scratch.write("g.fix", fixed));
  Settings keys = Settings::parse(track);
  if (!limits.empty()) keys.add("max_part_weights=" + scratch.write("limits", limits).string());
  ThreadPool threads{1};
  return load_instance(keys.completed(input_track_keys(), "track key"), files, threads);
}

test::Thrown refusal(std::string_view hmetis, std::string_view track, std::string_view fixed = "",
                     std::string_view limits = "") {
  return test::error_of<InputError>([&] { loaded(hmetis, track, fixed, limits); });
}

Digest hash_of(const Instance& instance) { return hash_instance(hash_hypergraph(instance.graph), instance.rules); }

using Limits = std::vector<WeightLimits>;

/// The totals are 10 and 100.
constexpr const char* two_kinds = "0 4 10\n1 40\n2 30\n3 20\n4 10\n";

TEST(Balance, EpsilonIsExactAsWrittenInDecimal) {
  EXPECT_EQ(epsilon_limits(200, 2, {15, 2}), (WeightLimits{0, 115}));
  EXPECT_EQ(epsilon_limits(9216, 64, {3, 2}).most, 148);
  EXPECT_EQ(epsilon_limits(7, 2, {0}).most, 4);
  EXPECT_EQ(epsilon_limits(max_weight, 2, {999'999'999'999'999'999}).most, max_weight);
}

TEST(Balance, TigsLimitIsNotThatOfEpsilon) { EXPECT_EQ(tig_limits(9216, 64).most, 149); }

TEST(Balance, UbfactorCompoundsOverTheLevelsOfBisection) {
  EXPECT_EQ(ubfactor_limits(1000, 1, {5}), (WeightLimits{1000, 1000}));
  EXPECT_EQ(ubfactor_limits(1000, 2, {5}), (WeightLimits{450, 550}));
  EXPECT_EQ(ubfactor_limits(1000, 4, {5}), (WeightLimits{203, 302}));  // 202.5 and 302.5
  EXPECT_EQ(ubfactor_limits(900, 3, {5}), (WeightLimits{243, 363}));   // 300 * 0.81 and 300 * 1.21
  // From Python's fractions.
  EXPECT_EQ(ubfactor_limits(max_weight, 65536, {1'234'567, 6}), (WeightLimits{92126193365, 203048082847}));
}

TEST(Balance, TheLeaderboardAddsAndTakesPercentOfTheTotal) {
  EXPECT_EQ(ispd98_limits(1000, 4, {2}), (WeightLimits{230, 270}));
  EXPECT_EQ(ispd98_limits(1000, 3, {25, 1}), (WeightLimits{309, 358}));  // 308.3 and 358.3
  EXPECT_EQ(ispd98_limits(1000, 64, {2}), (WeightLimits{0, 35}));
  EXPECT_EQ(ispd98_limits(1000, 1, {2}), (WeightLimits{980, 1000}));
  EXPECT_EQ(hash_of(loaded("0 999", "parts=2,ispd98_ubfactor=2")), hash_of(loaded("0 999", "parts=2,ubfactor=2")));
}

TEST(Balance, SharesAreRelativeSizesToWhichEpsilonApplies) {
  const Instance instance = loaded("0 101", "shares=3:1:1.0,epsilon=0.1");
  EXPECT_EQ(instance.track, "parts=3,epsilon=0.1,shares=3:1:1");
  EXPECT_EQ(instance.rules.part_limits, (Limits{{0, 67}, {0, 23}, {0, 23}}));  // 1.1 times 61 and 21
  EXPECT_EQ(hash_of(instance), hash_of(loaded("0 101", "parts=3,shares=0.6:0.2:.2,epsilon=0.1")));
  EXPECT_EQ(hash_of(instance), hash_of(loaded("0 101", "", "", "67\n23\n23\n")));
  EXPECT_NE(hash_of(instance), hash_of(loaded("0 101", "", "", "23\n67\n23\n")));
}

TEST(Balance, EqualLimitsGiveTheInstanceOfOneLimit) {
  const Digest plain = hash_of(loaded("0 200", "parts=2"));
  EXPECT_EQ(hash_of(loaded("0 200", "shares=7:7")), plain);
  EXPECT_EQ(hash_of(loaded("0 200", "parts=2", "", "103\n103\n")), plain);
}

TEST(Balance, EachKindOfWeightHasLimitsOfItsOwn) {
  EXPECT_EQ(loaded(two_kinds, "parts=2,epsilon=0.2").rules.part_limits, (Limits{{0, 6}, {0, 6}, {0, 60}, {0, 60}}));
  EXPECT_EQ(loaded(two_kinds, "parts=2,epsilon=0:0.2").rules.part_limits, (Limits{{0, 5}, {0, 5}, {0, 60}, {0, 60}}));
  EXPECT_EQ(loaded(two_kinds, "parts=2,ubfactor=10").rules.limits(1, /*kind=*/1), (WeightLimits{40, 60}));
  EXPECT_EQ(loaded(two_kinds, "", "", "7 999\n6 50\n").rules.part_limits, (Limits{{0, 7}, {0, 6}, {0, 100}, {0, 50}}));
}

TEST(Track, TakesFloatsAsPythonPrintsThem) {
  EXPECT_EQ(loaded("0 20000", "parts=2,epsilon=0.0012345678901234567").rules.max_part_weight, 10012);
  EXPECT_EQ(loaded("0 200", "parts=2,epsilon=5e-324").rules.max_part_weight, 100);
  EXPECT_EQ(loaded("0 200", "parts=2,ubfactor=1.9999999999999998").rules.limits(0), (WeightLimits{97, 103}));
  EXPECT_EQ(loaded("0 300", "shares=0.6666666666666666:0.3333333333333333").rules.limits(1).most, 103);
}

TEST(Track, RefusesListsThatDoNotFit) {
  EXPECT_TRUE(test::matches(refusal("bad", "parts=2,shares=3:1:1"), because(ErrorCode::dimension_mismatch, "2", "3")));
  EXPECT_TRUE(test::matches(refusal("bad", "shares=3:0"), because(ErrorCode::bad_value, "shares", "'0'", "0")));
  EXPECT_TRUE(test::matches(refusal("bad", "shares=3::1"), because(ErrorCode::bad_value, "shares", "''")));
  EXPECT_TRUE(test::matches(refusal("bad", "shares=3:1,ubfactor=2"),
                            because(ErrorCode::conflicting_options, "shares", "epsilon")));
  EXPECT_TRUE(test::matches(refusal("bad", "parts=3", "", "5\n5\n"), because(ErrorCode::dimension_mismatch, "3")));
  EXPECT_TRUE(test::matches(refusal("bad", "parts=2,format=metis,model=row-net"),
                            because(ErrorCode::conflicting_options, "model", "format=metis")));
  EXPECT_TRUE(test::matches(refusal(two_kinds, "", "", "5\n5\n"), because(ErrorCode::dimension_mismatch, "1", "2")));
  EXPECT_TRUE(
      test::matches(refusal("0 4", "parts=2,epsilon=0:1"), because(ErrorCode::dimension_mismatch, "epsilon", "2")));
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
  EXPECT_TRUE(test::matches(refusal("bad", "epsilon=0.1"), because(ErrorCode::missing_setting, "parts")));
  EXPECT_TRUE(test::matches(refusal("bad", "parts=65537"), because(ErrorCode::out_of_range, "65536")));
  EXPECT_TRUE(
      test::matches(refusal("bad", "parts=2,epsilon=-0.1"), because(ErrorCode::bad_value, "epsilon", "'-0.1'")));
  EXPECT_TRUE(test::matches(refusal("bad", "parts=2,ubfactor=50"), because(ErrorCode::bad_value, "ubfactor", "50")));
  EXPECT_TRUE(test::matches(refusal("bad", "parts=2,epsilon=0.1,ubfactor=5"),
                            because(ErrorCode::conflicting_options, "epsilon", "ubfactor")));
  EXPECT_TRUE(
      test::matches(refusal("bad", "parts=2,fixed=f", "0\n"), because(ErrorCode::unexpected_argument, "fix file")));
}

TEST(Feasibility, NamesWhyNoPartitionExists) {
  EXPECT_TRUE(test::matches(refusal("0 3", "parts=4"), because(ErrorCode::infeasible, "4", "3")));
  EXPECT_TRUE(test::matches(refusal("0 2 10\n1\n9", "parts=2"), because(ErrorCode::infeasible, "node 2", "9", "5")));
  EXPECT_TRUE(
      test::matches(refusal("0 7", "parts=2,max_part_weight=3"), because(ErrorCode::infeasible, "total weight", "7")));
  EXPECT_TRUE(test::matches(refusal("0 11", "parts=4,ubfactor=5"), because(ErrorCode::infeasible, "4", "3")));
  EXPECT_TRUE(test::matches(refusal("0 3 10\n4\n4\n4", "parts=2"),
                            because(ErrorCode::infeasible, "parts 0 to 1", "3 heaviest")));
}

TEST(Feasibility, NamesWhyTheFixedNodesLeaveNoPartition) {
  EXPECT_TRUE(test::matches(refusal("0 4", "parts=2", "1\n1\n1\n-1"),
                            because(ErrorCode::infeasible, "fixed", "part 1", "3", "2")));
  EXPECT_TRUE(test::matches(refusal("0 3", "parts=3,epsilon=2", "0\n0\n-1"),
                            because(ErrorCode::infeasible, "free nodes", "1", "2")));
  EXPECT_TRUE(test::matches(refusal("0 4 10\n2\n2\n3\n1", "parts=2", "0\n1\n-1\n-1"),
                            because(ErrorCode::infeasible, "free node", "3")));
  EXPECT_TRUE(test::matches(refusal("0 4 10\n30\n30\n20\n20", "parts=4,ubfactor=5", "0\n1\n-1\n-1"),
                            because(ErrorCode::infeasible, "42")));
}

TEST(Feasibility, NamesThePartAndTheKindOfWeight) {
  const auto cause = [](std::string_view limits, std::string_view fixed = "") {
    return refusal(two_kinds, "", fixed, limits);
  };
  EXPECT_TRUE(test::matches(cause("9 50\n9 49"), because(ErrorCode::infeasible, "kind 2", "parts 0", "1", "99")));
  EXPECT_TRUE(test::matches(cause("9 35\n9 39\n9 35"),
                            because(ErrorCode::infeasible, "kind 2", "node 1", "40", "39", "part 1")));
  EXPECT_TRUE(test::matches(cause("10 100\n10 9"), because(ErrorCode::infeasible, "kind 2", "part 1", "9", "10")));
  EXPECT_TRUE(
      test::matches(cause("1 99\n9 99\n1 99"), because(ErrorCode::infeasible, "kind 1", "part 0", "1", "those")));
  EXPECT_TRUE(test::matches(cause("9 69\n9 25\n9 25"), because(ErrorCode::infeasible, "kind 2", "part 1", "25", "70")));
  EXPECT_TRUE(
      test::matches(cause("9 99\n9 60", "1\n1\n-1\n-1"), because(ErrorCode::infeasible, "kind 2", "part 1", "70")));
  EXPECT_TRUE(test::matches(cause("10 100\n1 10"), because(ErrorCode::infeasible, "part 1", "kind 2")));
  EXPECT_TRUE(test::matches(refusal("0 4 10\n5 5\n1 1\n1 1\n1 1", "", "", "8 4\n4 8"),
                            because(ErrorCode::infeasible, "node 1", "every part")));
}

TEST(Feasibility, NeverRefusesLimitsThatAPartitionMeets) {
  Random random{1};
  for (int trial = 0; trial < 2000; ++trial) {
    Rules rules{.parts = 1 + random.below(4)};
    Hypergraph graph = Hypergraph::unweighted({}, rules.parts + random.below(5));
    graph.further_node_weights.resize(random.below(3), graph.node_weights);
    Limits limits(rules.parts * graph.weight_kinds());
    for (NodeId node = 0; node < graph.node_count(); ++node) {
      const PartId part = node < rules.parts ? node : random.below(rules.parts);
      rules.fixed.push_back(random.below(4) == 0 ? part : free_node);
      limits[part].most += graph.node_weights[node] = random.below(9);
      for (WeightKind kind = 1; kind < graph.weight_kinds(); ++kind)
        limits[kind * rules.parts + part].most += graph.further_node_weights[kind - 1][node] = random.below(9);
    }
    rules.set_limits(limits);
    ASSERT_NO_THROW(require_feasible(graph, rules)) << "trial " << trial;
  }
}

TEST(Limits, KeepEverySumExactInJson) {
  EXPECT_EQ(loaded("1 2 11\n9007199254740991 1 2\n9007199254740990\n1", "parts=1").rules.max_part_weight, max_weight);
  EXPECT_TRUE(test::matches(refusal("0 2 10\n9007199254740991\n1", "parts=1"),
                            because(ErrorCode::limit_exceeded, "total node weight", "9007199254740991")));
  EXPECT_TRUE(test::matches(refusal("1 3 1\n4503599627370496 1 2 3", "parts=1"),
                            because(ErrorCode::overflow, "km1", "9007199254740991")));
}

// The expected values come from Python's hashlib and struct, following docs/hypergraph.md.
TEST(Hashes, FollowTheDocumentedEncoding) {
  const Digest graph = hash_hypergraph(Hypergraph::weighted({{0, 2, 5}, {0, 2, 0, 1, 2}}, {1, 2, 3}, {7, 9}));
  const Rules rules{2, 1, 4, Objective::cut, {free_node, 1, free_node}};
  EXPECT_EQ(graph.hex(), "d75ec04a532c1d9fe7e45ca09503a288e6f66c40faf40b2a7349da6c66056dd4");
  EXPECT_EQ(hash_instance(graph, rules).hex(), "5b04427150bcf3af972b0cc15952ac84a1a9fc99daa189ebe560d2478a0fa030");
  EXPECT_EQ(hash_partition({0, 1, 0}).hex(), "04588bc08949b78dcf549a9e9c0512a15222e5dac58ad9c9b79c699fb6abd235");
}

TEST(Hashes, FollowTheDocumentedEncodingForSeveralWeights) {
  Instance instance{.graph = Hypergraph::weighted({{0, 2}, {0, 1}}, {1, 2}, {7}), .rules = {.parts = 2}};
  instance.graph.further_node_weights = {{3, 4}};
  instance.rules.set_limits({{0, 3}, {1, 2}, {0, 4}, {0, 5}});
  EXPECT_EQ(hash_hypergraph(instance.graph).hex(), "b61a5c51204befcd8409eca19bc0a1fa476fe463f165a5d2fb90fa78f120ba55");
  EXPECT_EQ(hash_of(instance).hex(), "d1907424eed10d9691b1bc6a3ebf8412b96c8d798ba302189052fba054f31d00");
}

}  // namespace
}  // namespace seedjudge::hypergraph
