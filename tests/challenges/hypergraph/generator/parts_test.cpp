#include "challenges/hypergraph/generator/filter.hpp"
#include "challenges/hypergraph/generator/greedy_bisection.hpp"
#include "challenges/hypergraph/generator/reservoir.hpp"
#include "challenges/hypergraph/generator/special_functions.hpp"
#include "challenges/hypergraph/generator/stable_order.hpp"
#include "tests/challenges/hypergraph/generator/expectations.hpp"

namespace seedjudge::hypergraph {
namespace {

std::uint64_t checksum_of(float (ModelMath::*function)(float) const, std::uint32_t sign_and_exponent) {
  const ModelMath math;
  std::uint64_t sum = 0;
  for (std::uint32_t mantissa = 0; mantissa < 1 << 23; ++mantissa) {
    const float output = (math.*function)(std::bit_cast<float>(sign_and_exponent << 23 | mantissa));
    sum += std::uint64_t{std::bit_cast<std::uint32_t>(output)} * (2 * mantissa + 1);
  }
  return sum;
}

TEST(ModelMath, MatchesTheHardwareOnInputsThatReachEveryTableEntry) {
  const Checksums recorded = recorded_checksums();
  EXPECT_EQ(checksum_of(&ModelMath::lg2, 126), recorded[126]);                    // 1/2 to 1
  EXPECT_EQ(checksum_of(&ModelMath::ex2, 256 + 127), recorded[512 + 256 + 127]);  // -1 to -2
  EXPECT_EQ(checksum_of(&ModelMath::rcp, 127), recorded[1024 + 127]);             // 1 to 2
}

TEST(Recipe, TheExtremeDrawsStayWithinThePowerLawsBounds) {
  const Recipe recipe{{}, 128};
  ASSERT_EQ(to_uniform(0xffffffff), 1);
  EXPECT_EQ(recipe.edge_size(ModelMath{}, 0), 2U);
  EXPECT_NEAR(recipe.edge_size(ModelMath{}, 0xffffffff), 127.5, 0.5);
  EXPECT_EQ(recipe.node_weight(ModelMath{}, 0), 1U);
  EXPECT_LE(recipe.node_weight(ModelMath{}, 0xffffffff), max_sampling_weight);
}

// The risk is a size just short of 2^level edges' worth of nodes, if the approximate logarithm rounded up.
TEST(Recipe, NoGroupIsSmallerThanItsEdge) {
  const auto highest_draw = [] { return 0xffffffff; };  // The deepest level, and its last and smallest group.
  Recipe recipe{Seed::from_text("levels"), min_seeded_edges};
  for (std::uint32_t pins = 2; pins <= max_edge_size; ++pins) {
    for (unsigned level = 0; level <= level_count; ++level) {
      for (const std::uint32_t size : {std::max(pins, (pins << level) - 1), pins << level}) {
        recipe.size = size;
        ASSERT_GE(recipe.nodes_of(recipe.choose_group(ModelMath{}, pins, highest_draw)).count, pins) << size;
      }
    }
  }
}

TEST(Filter, TheBestDrawOutOfReachStillLoses) {
  const ModelMath math;
  Random random{1};
  for (unsigned trial = 0; trial < 500'000; ++trial) {
    const float key = 1 - static_cast<float>(random.below(1 << 22) >> random.below(23)) * 0x1p-24F;
    const std::uint32_t weight = 1 + (random.below(max_sampling_weight) >> random.below(13));
    const std::uint64_t gap = (std::uint64_t{reach_of(key)} + 1) << shift_of(weight);
    if (gap > 0xffffffff) continue;
    ASSERT_LT(key_of(math, ~static_cast<std::uint32_t>(gap), math.rcp(static_cast<float>(weight))), key) << weight;
  }
}

std::vector<NodeId> survivors(std::uint32_t size, const std::vector<float>& keys) {
  std::vector<Slot> slots(size);
  Reservoir reservoir{slots.data(), size};
  for (NodeId node = 0; node < keys.size(); ++node) reservoir.offer({keys[node], node});
  std::vector<NodeId> nodes;
  nodes.reserve(size);
  for (const Slot& slot : slots) nodes.push_back(slot.node);
  return nodes;
}

TEST(Reservoir, ASmallOneEvictsItsLowestWeakestSlotAndOnlyForALargerKey) {
  EXPECT_EQ(survivors(3, {0.9F, 0.5F, 0.5F, 0.5F, 0.7F}), (std::vector<NodeId>{0, 4, 2}));
}

TEST(Reservoir, ALargeOneSiftsToTheLeftAmongEqualKeys) {
  std::vector<float> keys(16, 0.5F);
  keys.push_back(0.7F);
  EXPECT_EQ(survivors(16, keys), (std::vector<NodeId>{1, 3, 2, 7, 4, 5, 6, 15, 8, 9, 10, 11, 12, 13, 14, 16}));
}

TEST(StableOrder, SortsByEveryDigitAndKeepsTiesInOrder) {
  const std::vector<std::uint32_t> keys{0x80000000, 5, 0x1000, 5, 0};
  EXPECT_EQ(stable_order(keys), (std::vector<std::uint32_t>{4, 1, 3, 2, 0}));
}

TEST(GreedyBisection, KeepsNeighboursTogetherUntilASideIsFull) {
  // In the first half, node 0 goes right on a tie and node 2 follows it; nodes 1 and 3 go left. Each pair then splits
  // the same way, and a lone node always goes right, as the left has no room.
  const IdLists incident{.offsets = {0, 1, 2, 3, 4, 4, 4, 4, 5}, .ids = {0, 1, 0, 1, 1}};
  ThreadPool threads{1};
  EXPECT_EQ(greedy_bisection(incident, /*edges=*/2, threads),
            (Partition{31, 15, 23, 7, free_node, free_node, free_node, 63}));
}

}  // namespace
}  // namespace seedjudge::hypergraph
