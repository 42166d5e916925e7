#include "challenges/hypergraph/balance/limits.hpp"
#include "challenges/hypergraph/files/partition_file.hpp"
#include "common/error.hpp"
#include "tests/solvers/hypergraph/examples.hpp"
#include "tests/support/sanitizers.hpp"
#include "tests/support/scratch.hpp"

namespace seedjudge::hypergraph {
namespace {

Partition partition_with(const Solver& solver, const Instance& instance, std::string_view settings = "",
                         unsigned thread_count = 1, std::optional<Seconds> time_limit = {}) {
  ThreadPool threads{thread_count};
  const SolveRequest request{{threads},
                             Settings::parse(settings).completed(solver.info.settings, "setting"),
                             Seed::from_text("1"),
                             time_limit};
  return solver.solve(AnyInstance::holding(instance), request).solution.as<Partition>();
}

const Solver& default_solver() { return best_solver("hypergraph", Device::cpu); }

/// The limits are those of a hidden partition into parts of unequal sizes, with 3% to spare.
Instance planted_instance(Random& random) {
  const NodeId nodes = 1 + random.below(random.below(2) == 0 ? 12 : 300);
  const Weight heaviest = std::array<Weight, 3>{1, 20, 4'000'000'000}[random.below(3)];
  Instance instance{.graph = awkward_hypergraph(nodes, heaviest, random)};
  auto& [graph, rules, track, baseline] = instance;
  for (std::uint32_t more = 1 + random.below(2); more > 0; --more)
    graph.further_node_weights.push_back(awkward_hypergraph(nodes, heaviest, random).node_weights);
  rules.parts = 1 + random.below(std::min(10U, 1 + nodes / 4));
  rules.objective = random.below(2) == 0 ? Objective::km1 : Objective::cut;

  const bool fixes_nodes = random.below(3) == 0;
  std::vector<WeightLimits> limits(std::size_t{rules.parts} * graph.weight_kinds());
  for (NodeId node = 0; node < nodes; ++node) {
    const PartId part = node < rules.parts ? node : std::min(random.below(rules.parts), random.below(2 * rules.parts));
    for (WeightKind kind = 0; kind < graph.weight_kinds(); ++kind)
      limits[kind * rules.parts + part].most += graph.node_weights_of(kind)[node];
    if (fixes_nodes) rules.fixed.push_back(random.below(5) == 0 ? part : free_node);
  }
  const bool has_lower_limits = random.below(2) == 0;
  for (auto& [least, most] : limits) {
    least = has_lower_limits ? most * 97 / 100 : 0;
    most = most * 103 / 100;
  }
  rules.set_limits(limits);
  return instance;
}

/// Only the top quarter of the grid has weight of the second kind.
Instance grid_with_a_band(NodeId side, PartId parts) {
  Instance instance = grid(side, parts);
  Weights& band = instance.graph.further_node_weights.emplace_back(std::vector<Weight>(side * side / 4, 1));
  band.resize(instance.graph.node_count());
  std::vector limits(parts, instance.rules.limits(0));
  limits.insert(limits.end(), parts, epsilon_limits(instance.graph.total_node_weight(1), parts, {3, 2}));
  instance.rules.set_limits(limits);
  return instance;
}

TEST(SeveralWeights, ArePackedWhereAPackingWasPlanted) {
  Random random{1};
  for (int trial = 0; trial < (test::sanitized ? 20 : 150); ++trial) {
    SCOPED_TRACE(trial);
    const Instance instance = planted_instance(random);
    EXPECT_NO_THROW(EXPECT_TRUE(is_valid(instance, partition_with(default_solver(), instance))));
    EXPECT_NO_THROW(EXPECT_TRUE(is_valid(instance, partition_with(find_solver("hypergraph", "greedy"), instance))));
  }
}

TEST(SeveralWeights, CutAGridAcrossItsBandAlmostAsWellAsStraightLines) {
  for (const PartId parts : {2, 4, 5}) {
    const Instance instance = grid_with_a_band(40, parts);
    const Partition partition = partition_with(default_solver(), instance);
    EXPECT_TRUE(is_valid(instance, partition));
    EXPECT_LE(cost_of(instance, partition), 40 * (parts - 1) * 11 / 10) << parts << " parts";
  }
}

TEST(SeveralWeights, GiveTheSameBytesOnAnyNumberOfThreads) {
  const Instance instance = grid_with_a_band(40, 8);
  EXPECT_EQ(partition_with(default_solver(), instance), partition_with(default_solver(), instance, "", 3));
}

TEST(SeveralWeights, AreBalancedHoweverShortTheTime) {
  const Instance instance = grid_with_a_band(60, 9);
  for (const double seconds : {1e-6, 0.05})
    EXPECT_TRUE(is_valid(instance, partition_with(default_solver(), instance, "", 2, Seconds{seconds})));
}

TEST(SeveralWeights, NeverSpoilAStartAndMendOneThatIsOutOfBalance) {
  const Instance instance = grid_with_a_band(32, 4);
  const test::Scratch scratch;
  const auto from_stripes = [&](NodeId stride) {
    Partition stripes(instance.graph.node_count());
    for (NodeId node = 0; node < stripes.size(); ++node) stripes[node] = node / stride % 32 / 8;
    write_partition(stripes, scratch / "start");
    Partition found = partition_with(default_solver(), instance, "effort=fast,initial=" + (scratch / "start").string());
    EXPECT_TRUE(is_valid(instance, found));
    return found;
  };
  EXPECT_LE(cost_of(instance, from_stripes(1)), 3 * 32);
  from_stripes(32);  // One part has all of the band.
}

TEST(SeveralWeights, NameThePartAndTheKindThatCouldNotBePacked) {
  // Three nodes of weight 2 do not fit in two parts of 3.
  Instance instance = with_parts(Hypergraph::unweighted({}, 3), 2, 3);
  instance.graph.further_node_weights = {{2, 2, 2}};
  instance.rules.set_limits({{0, 3}, {0, 3}, {0, 3}, {0, 3}});
  EXPECT_TRUE(test::matches(test::error_of<InputError>([&] { partition_with(default_solver(), instance); }),
                            test::because(ErrorCode::infeasible, "part 0", "4", "kind 2", "3")));
}

}  // namespace
}  // namespace seedjudge::hypergraph
