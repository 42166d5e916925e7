#include "challenges/hypergraph/feasibility.hpp"
#include "common/error.hpp"
#include "solvers/hypergraph/balance/packing_search.hpp"
#include "tests/solvers/hypergraph/examples.hpp"
#include "tests/support/errors.hpp"

namespace seedjudge::hypergraph {
namespace {

/// A few nodes with one or two weights, under limits that are near the average load.
Instance doubtful_instance(Random& random) {
  const NodeId nodes = 3 + random.below(5);
  Instance instance = with_parts(Hypergraph::unweighted({}, nodes), 2 + random.below(2), 0);
  const auto weights = [&] {
    std::vector<Weight> drawn(nodes, 1 + random.below(2));
    for (Weight& weight : drawn) weight *= random.below(8);
    return drawn;
  };
  instance.graph.node_weights = weights();
  if (random.below(2) == 0) instance.graph.further_node_weights.emplace_back(weights());

  Rules& rules = instance.rules;
  const bool differs_by_part = random.below(2) == 0;
  std::vector<WeightLimits> limits;
  for (WeightKind kind = 0; kind < instance.graph.weight_kinds(); ++kind) {
    const Weight mean = instance.graph.total_node_weight(kind) / rules.parts;
    const Weight least = random.below(2) == 0 ? 0 : std::max<Weight>(0, mean - random.below(3));
    for (PartId part = 0; part < rules.parts; ++part)
      limits.push_back({least, mean + (differs_by_part ? random.below(5) : 2)});
  }
  rules.set_limits(limits);
  if (random.below(3) == 0) {
    rules.fixed.assign(nodes, free_node);
    rules.fixed[random.below(nodes)] = random.below(rules.parts);
  }
  return instance;
}

/// Tries every partition.
bool has_valid_partition(const Instance& instance) {
  Partition partition(instance.graph.node_count());
  while (!is_valid(instance, partition)) {
    auto digit = partition.begin();
    while (digit != partition.end() && ++*digit == instance.rules.parts) *digit++ = 0;
    if (digit == partition.end()) return false;
  }
  return true;
}

test::Thrown refusal_of(const Instance& instance) {
  return test::error_of<InputError>([&] {
    require_feasible(instance.graph, instance.rules);
    search_for_packing({instance.graph, instance.rules});
  });
}

TEST(PackingSearch, AgreesWithTryingEveryPartition) {
  Random random{1};
  int packed = 0;
  constexpr int trials = 600;
  for (int trial = 0; trial < trials; ++trial) {
    SCOPED_TRACE(trial);
    const Instance instance = doubtful_instance(random);
    if (!has_valid_partition(instance)) {
      EXPECT_TRUE(test::matches(refusal_of(instance), test::because(ErrorCode::infeasible)));
      continue;
    }
    ++packed;
    EXPECT_NO_THROW(require_feasible(instance.graph, instance.rules));
    EXPECT_TRUE(is_valid(instance, search_for_packing({instance.graph, instance.rules}).value_or(Partition{})));
  }
  EXPECT_GT(packed, trials / 5);
  EXPECT_LT(packed, trials * 4 / 5);
}

TEST(PackingSearch, FindsAConflictAmongAFewHeavyNodesOfMany) {
  // Each of the first 7 leaves no room for one of the next 6, and the two other parts hold only 4 of those.
  std::vector<Weight> weights(20'000, 1);
  std::fill_n(weights.begin(), 13, 35'000);
  std::fill_n(weights.begin(), 7, 70'000);
  EXPECT_TRUE(test::matches(refusal_of(with_parts(Hypergraph::weighted({}, weights, {}), 9, 100'000)),
                            test::because(ErrorCode::infeasible, "12 heaviest", "part", "100000")));
}

TEST(PackingBounds, NameThePartsThatCannotHoldTheNodes) {
  std::vector<Weight> weights(2001, 34);
  weights.push_back(1);
  EXPECT_TRUE(test::matches(refusal_of(with_parts(Hypergraph::weighted({}, weights, {}), 1000, 100)),
                            test::because(ErrorCode::infeasible, "parts 0 to 999", "3", "2001 heaviest", "102")));
  EXPECT_TRUE(test::matches(refusal_of(with_parts(Hypergraph::weighted({}, {2, 4, 6, 8, 2}, {}), 2, 11)),
                            test::because(ErrorCode::infeasible, "multiples of 2", "parts 0 to 1", "20", "22")));
}

}  // namespace
}  // namespace seedjudge::hypergraph
