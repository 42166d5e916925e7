#include "challenges/hypergraph/verify.hpp"

#include <gtest/gtest.h>

#include <algorithm>
#include <map>
#include <set>

#include "common/random.hpp"

namespace seedjudge::hypergraph {
namespace {

/// Node weights 1, 2, 3, 4; the edge {0, 1, 2} weighs 5 and the edge {2, 3} weighs 7.
Instance four_nodes(Rules rules) {
  return {Hypergraph::weighted({{0, 3, 5}, {0, 1, 2, 2, 3}}, {1, 2, 3, 4}, {5, 7}), std::move(rules)};
}

template <class T>
T metric(const Verdict& verdict, std::string_view name) {
  return std::get<T>(
      verdict.metrics.at(std::ranges::find(verdict.metrics, name, &Fact::name) - verdict.metrics.begin()).value);
}

std::string reason(const Rules& rules, const Partition& partition) {
  return verify_partition(four_nodes(rules), partition).rejection.value().message;
}

TEST(Verifier, ScoresAValidPartitionByItsObjective) {
  const Partition partition{0, 1, 2, 0};
  const Verdict verdict = verify_partition(four_nodes({.parts = 3, .max_part_weight = 5}), partition);
  EXPECT_EQ(metric<Weight>(verdict, "km1"), 17);
  EXPECT_EQ(metric<Weight>(verdict, "cut"), 12);
  EXPECT_EQ(metric<double>(verdict, "imbalance"), 0.25);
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

TEST(Verifier, GivesARejectionMetricsButNoQuality) {
  const Verdict verdict = verify_partition(four_nodes({.parts = 2, .max_part_weight = 5}), Partition{0, 0, 0, 1});
  EXPECT_EQ(metric<Weight>(verdict, "km1"), 7);
  EXPECT_EQ(verdict.quality, std::nullopt);
}

TEST(TigQuality, RoundsHalvesAwayFromZeroAndClamps) {
  EXPECT_EQ(tig_quality(75, 100), 250'000);
  EXPECT_EQ(tig_quality(127, 128), 7'813);  // 7812.5
  EXPECT_EQ(tig_quality(129, 128), -7'813);
  EXPECT_EQ(tig_quality(5000, 100), -10'000'000);
}

Instance random_instance(Random& random) {
  const NodeId nodes = 1 + random.below(8);
  IdLists pins;
  std::vector<Weight> edge_weights(random.below(7));
  for (Weight& weight : edge_weights) {
    weight = Weight{random.below(4)} << (20 * random.below(3));
    const unsigned members = 1 + random.below((1U << nodes) - 1);
    for (NodeId node = 0; node < nodes; ++node)
      if ((members >> node & 1) != 0) pins.ids.push_back(node);
    pins.end_list();
  }
  std::vector<Weight> node_weights(nodes);
  for (Weight& weight : node_weights) weight = random.below(4);
  Rules rules{1 + random.below(4), random.below(3), random.below(12), static_cast<Objective>(random.below(2))};
  for (NodeId node = 0; node < nodes; ++node)
    rules.fixed.push_back(random.below(12) == 0 ? random.below(rules.parts) : free_node);
  return {Hypergraph::weighted(pins, node_weights, edge_weights), rules};
}

Partition random_answer(const Instance& instance, Random& random) {
  Partition partition(instance.graph.node_count());
  for (PartId& part : partition) part = random.below(instance.rules.parts);
  const unsigned damage = random.below(20);
  if (damage == 0) partition.pop_back();
  if (damage == 1) partition.push_back(0);
  if (damage == 2) partition.back() = instance.rules.parts;
  if (damage == 3) partition.front() = free_node;
  return partition;
}

/// The rules, word for word: the quality, or nothing for an invalid partition.
std::optional<Weight> brute_force_quality(const Instance& instance, const Partition& partition) {
  const auto& [graph, rules, track, baseline] = instance;
  if (partition.size() != graph.node_count()) return std::nullopt;
  std::map<PartId, Weight> weight_of;
  for (NodeId node = 0; node < graph.node_count(); ++node) {
    if (rules.fixed[node] != free_node && rules.fixed[node] != partition[node]) return std::nullopt;
    weight_of[partition[node]] += graph.node_weights[node];
  }
  if (weight_of.size() != rules.parts) return std::nullopt;
  for (const auto& [part, weight] : weight_of)
    if (part >= rules.parts || weight < rules.min_part_weight || weight > rules.max_part_weight) return std::nullopt;

  Weight cost = 0;
  for (EdgeId edge = 0; edge < graph.edge_count(); ++edge) {
    std::set<PartId> touched;
    for (const NodeId pin : graph.pins[edge]) touched.insert(partition[pin]);
    const Weight surplus = std::ssize(touched) - 1;
    cost += graph.edge_weights[edge] * (rules.objective == Objective::km1 ? surplus : std::min<Weight>(surplus, 1));
  }
  return -cost;
}

TEST(Verifier, AgreesWithBruteForceOnRandomInstancesAndAnswers) {
  Random random{2024};
  std::map<std::string, int> outcomes;
  for (int trial = 0; trial < 20'000; ++trial) {
    const Instance instance = random_instance(random);
    const Partition partition = random_answer(instance, random);
    const Verdict verdict = verify_partition(instance, partition);
    ASSERT_EQ(verdict.quality, brute_force_quality(instance, partition)) << "trial " << trial;
    ASSERT_EQ(verdict.valid(), verdict.quality.has_value()) << "trial " << trial;
    ++outcomes[verdict.valid() ? "valid" : verdict.rejection->code];
  }
  for (const char* outcome : {"valid", "wrong_length", "part_out_of_range", "fixed_node_moved", "part_empty",
                              "part_too_heavy", "part_too_light"})
    EXPECT_GT(outcomes[outcome], 500) << outcome;
}

}  // namespace
}  // namespace seedjudge::hypergraph
