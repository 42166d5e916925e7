#include "solvers/hypergraph/anneal/annealer.hpp"
#include "solvers/hypergraph/anneal/cooling.hpp"
#include "solvers/hypergraph/coarsen/coarseners.hpp"
#include "solvers/hypergraph/initial/bisection.hpp"
#include "solvers/hypergraph/part_groups.hpp"
#include "solvers/hypergraph/partition_state.hpp"
#include "tests/solvers/hypergraph/examples.hpp"

namespace seedjudge::hypergraph {
namespace {

/// So loose that no part ever has a price, not even an empty one: one node weighs nothing.
Instance unbalanced_instance(NodeId nodes, PartId parts, Objective objective, Random& random) {
  Instance instance = with_parts(awkward_hypergraph(nodes, /*heaviest=*/300, random), parts, 0);
  instance.graph.node_weights[0] = 0;
  instance.rules.max_part_weight = instance.graph.total_node_weight();
  instance.rules.objective = objective;
  return instance;
}

constexpr std::array objectives{Objective::km1, Objective::cut};

TEST(PartitionState, PredictsAndTracksTheCostOfEveryMove) {
  Random random{1};
  for (const Objective objective : objectives) {
    const Instance instance = unbalanced_instance(40, 3, objective, random);
    PartitionState state{{instance.graph, instance.rules}, random_partition(40, 3, random)};
    MoveCosts costs{3};
    for (int move = 0; move < 500; ++move) {
      const NodeId node = random.below(40);
      const PartId to = (state.part_of(node) + 1 + random.below(2)) % 3;
      costs.evaluate(state, node);
      const Weight predicted = state.cost() + costs.to(to);
      state.move(node, to);
      ASSERT_EQ(state.cost(), predicted);
      ASSERT_EQ(cost_of(instance, state.partition()), predicted);
    }
  }
}

TEST(Bisection, GrowsASideToItsLimitAndKnowsItsCut) {
  Random random{2};
  const Instance instance = grid(20, 2);
  Bisection bisection{{instance.graph, instance.rules}, {300, 100}, Partition(400, 0)};
  bisection.improve(/*patience=*/100, random);
  EXPECT_EQ(std::ranges::count(bisection.sides(), 1), 100);
  EXPECT_EQ(bisection.rank().overweight, 0);
  EXPECT_EQ(bisection.rank().cut, cost_of(instance, bisection.sides()));
  EXPECT_LE(bisection.rank().cut, 40);
}

TEST(PartGroup, ChangesTheWholeCostByAsMuchAsItsOwn) {
  Random random{3};
  for (const Objective objective : objectives) {
    const Instance whole = unbalanced_instance(200, 5, objective, random);
    Candidate candidate{random_partition(200, 5, random), std::vector<float>(5)};
    const PartGroup group = PartGroup::cut_out({whole.graph, whole.rules}, candidate, {{0}, {4, 1, 3}})[1];
    const Instance own{group.problem().graph, group.problem().rules};
    const Weight outside = cost_of(whole, candidate.parts) - cost_of(own, group.start().parts);
    const Candidate changed{random_partition(own.graph.node_count(), 3, random)};
    group.put_back(changed, candidate);
    EXPECT_EQ(cost_of(whole, candidate.parts), outside + cost_of(own, changed.parts));
  }
}

TEST(Cooling, MakesExactlyTheSweepsAskedForFromHotToCold) {
  anneal::Cooling cooling{{.sweeps = 10, .hot = 12, .cold = 2}, /*longest_stage=*/4, Budget{}, Budget{}};
  std::vector<float> temperatures;
  while (const auto stage = cooling.next())
    for (std::uint32_t sweep = 0; sweep < stage->sweeps; ++sweep) temperatures.push_back(stage->temperature(sweep));
  EXPECT_EQ(temperatures, (std::vector<float>{12, 11, 10, 9, 8, 7, 6, 5, 4, 3}));
}

TEST(Cooling, StretchesToFillATimeLimit) {
  const Budget hour{Seconds{3600}};
  anneal::Cooling cooling{{.sweeps = 10, .hot = 12, .cold = 2}, /*longest_stage=*/4, hour, hour};
  for (int stages = 0; stages < 100; ++stages)
    ASSERT_GT(cooling.next().value_or(anneal::Stage{}).first_temperature, 10);
}

TEST(Cooling, MakesItsLeastSweepsWhenTheTimeIsUp) {
  const Budget spent{Seconds{0}};
  anneal::Cooling cooling{{.sweeps = 10, .least_sweeps = 5, .hot = 12, .cold = 2}, /*longest_stage=*/4, spent, spent};
  std::vector<float> temperatures;
  while (const auto stage = cooling.next())
    for (std::uint32_t sweep = 0; sweep < stage->sweeps; ++sweep) temperatures.push_back(stage->temperature(sweep));
  EXPECT_EQ(temperatures, (std::vector<float>{12, 10, 8, 6, 4}));
}

using Phase = OnEachDevice;
RUN_ON_EACH_DEVICE(Phase);

TEST_P(Phase, CoarseningKeepsCostsWeightsAndKinds) {
  Random random{4};
  ThreadPool threads{3};
  for (int trial = 0; trial < 20; ++trial) {
    const Instance fine = unbalanced_instance(4 + random.below(1500), 4, objectives[trial % 2], random);
    std::vector<std::uint64_t> kinds(fine.graph.node_count());
    for (std::uint64_t& kind : kinds) kind = random.below(2);
    const ClusterLimits limits{trial < 10 ? Affinity::wide : Affinity::near, /*max_weight=*/700,
                               fine.graph.node_count() / 2, kinds};
    const auto [graph, cluster_of] = make_coarsener({threads, GetParam()})->coarsen(fine.graph, limits, trial);

    EXPECT_LT(graph.node_count(), fine.graph.node_count());
    EXPECT_EQ(graph.total_node_weight(), fine.graph.total_node_weight());
    EXPECT_LE(std::ranges::max(graph.node_weights), 700);
    const Partition coarse_parts = random_partition(graph.node_count(), 4, random);
    Partition fine_parts;
    std::set<std::pair<NodeId, std::uint64_t>> cluster_kinds;
    for (NodeId node = 0; node < kinds.size(); ++node) {
      fine_parts.push_back(coarse_parts[cluster_of[node]]);
      cluster_kinds.emplace(cluster_of[node], kinds[node]);
    }
    EXPECT_EQ(cluster_kinds.size(), graph.node_count());
    EXPECT_EQ(cost_of({graph, fine.rules}, coarse_parts), cost_of(fine, fine_parts));
    ThreadPool alone{1};
    EXPECT_TRUE(graph == CpuCoarsener{alone}.coarsen(fine.graph, limits, trial).graph);
  }
}

// The GPU gives a node fewer threads when there are this many.
TEST_P(Phase, CoarseningManyNodesGivesTheSameBytesOnEachDevice) {
  const Hypergraph fine = grid(130, 2).graph;
  const std::vector<std::uint64_t> kinds(fine.node_count());
  const ClusterLimits limits{.max_weight = 8, .kinds = kinds};
  ThreadPool threads{3};
  EXPECT_TRUE(make_coarsener({threads, GetParam()})->coarsen(fine, limits, 1).graph ==
              CpuCoarsener{calling_thread()}.coarsen(fine, limits, 1).graph);
}

TEST_P(Phase, AnnealingKeepsItsCountsTrueAndLowersTheCost) {
  Random random{5};
  ThreadPool threads{2};
  // Between them these reach every width of row, and every size of crew and team on the GPU.
  for (const PartId parts : {2, 8, 13, 32, 64}) {
    for (const Objective objective : objectives) {
      const NodeId nodes = objective == Objective::km1 ? 3000 : 300;
      const Instance instance = unbalanced_instance(nodes, parts, objective, random);
      const Partition start = random_partition(nodes, parts, random);
      const Schedule schedule{{Round{.replicas = 3,
                                     .survivors = 2,
                                     .sweeps = 6,
                                     .hot = 0.3F,
                                     .cold = 0.05F,
                                     .stiffness = 1,
                                     .hub_period = 4,
                                     .middle_period = 2,
                                     .leaf_period = 3,
                                     .steps = 3 + parts % 5,
                                     .is_stepped = parts % 2 == 0}},
                              /*tames_large_edges=*/parts > 8};
      const Population population =
          Annealer{{threads, GetParam()}, schedule}.refine({instance.graph, instance.rules}, {{start}}, 1, Budget{});
      ASSERT_EQ(population.size(), 2);
      EXPECT_LE(population[0].score, population[1].score);
      EXPECT_LT(population[1].score, cost_of(instance, start));
      for (const Candidate& candidate : population) EXPECT_EQ(candidate.score, cost_of(instance, candidate.parts));
    }
  }
}

TEST_P(Phase, AnnealingPutsNoPriceOnALimitPast32Bits) {
  // A group of parts keeps the limit of the whole problem, however little it weighs itself.
  Random random{7};
  ThreadPool threads{1};
  Instance instance = unbalanced_instance(100, 4, Objective::km1, random);
  instance.rules.max_part_weight = Weight{1} << 40;
  const Schedule schedule{{{.sweeps = 4, .hot = 0.3F, .cold = 0.05F, .stiffness = 1}}};
  const Candidate best =
      Annealer{{threads, GetParam()}, schedule}.refine({instance.graph, instance.rules}, {}, 1, Budget{}).at(0);
  EXPECT_EQ(best.prices, std::vector<float>(4));
  EXPECT_EQ(best.score, cost_of(instance, best.parts));
}

/// A ring of 199 nodes, a hub that is tied to each, an edge of 130 pins and 8 isolated nodes. No part ever has a price.
Instance wheel(PartId parts, Objective objective) {
  constexpr NodeId rim = 199;
  IdLists pins;
  std::set<NodeId> large_edge;
  for (NodeId node = 1; node <= rim; ++node) {
    add_edge(pins, {0, node});
    add_edge(pins, {node, node % rim + 1});
    if (node <= 130) large_edge.insert(node);
  }
  add_edge(pins, large_edge);
  Hypergraph graph = Hypergraph::unweighted(std::move(pins), 1 + rim + 8);
  graph.node_weights[0] = 0;
  const Rules rules{.parts = parts, .max_part_weight = graph.total_node_weight(), .objective = objective};
  return {std::move(graph), rules};
}

// As little work as reaches them all, for compute-sanitizer's racecheck.
TEST_P(Phase, RunsEveryKernelOnATinyHypergraph) {
  ThreadPool threads{1};
  const Context context{threads, GetParam()};
  const auto annealed_cost = [&](const Instance& instance, const Population& start, std::uint32_t sweeps,
                                 std::uint32_t steps) {
    const Schedule schedule{{{.sweeps = sweeps, .hot = 0.1F, .cold = 0.05F, .stiffness = 1, .steps = steps}},
                            /*tames_large_edges=*/true};
    const Candidate best =
        Annealer{context, schedule}.refine({instance.graph, instance.rules}, start, 1, Budget{}).at(0);
    EXPECT_EQ(best.score, cost_of(instance, best.parts));
    return best.score;
  };

  // Rows take 1, 2, 4 and 8 lanes. The hub gets a warp, and at 64 parts a block. In 2 steps, that takes a team.
  Random random{6};
  for (const auto& [parts, steps] : {std::pair{2, 4}, {13, 4}, {32, 4}, {64, 4}, {64, 2}}) {
    const Instance instance = wheel(parts, objectives[parts % 2]);
    const Partition start = random_partition(instance.graph.node_count(), parts, random);
    EXPECT_LT(annealed_cost(instance, {{start}}, /*sweeps=*/2, steps), cost_of(instance, start)) << parts;
  }
  // A random start, and just enough sweeps for a second launch.
  annealed_cost(with_parts(Hypergraph::weighted({{0, 2}, {0, 1}}, {0, 1}, {1}), 2, 1), {}, /*sweeps=*/1025,
                /*steps=*/1);

  const Hypergraph fine = wheel(2, Objective::km1).graph;
  const std::vector<std::uint64_t> kinds(fine.node_count());
  const ClusterLimits limits{.max_weight = 8, .kinds = kinds};
  const Contraction coarse = make_coarsener(context)->coarsen(fine, limits, 1);
  EXPECT_LT(coarse.graph.node_count(), fine.node_count() / 2);
  EXPECT_EQ(coarse.graph.total_node_weight(), fine.total_node_weight());
  EXPECT_TRUE(coarse.graph == CpuCoarsener{threads}.coarsen(fine, limits, 1).graph);
}

TEST(CpuAnnealer, SharesOneReplicaAmongAnyNumberOfThreads) {
  const Instance instance = seeded(10000);
  const Schedule schedule{
      {{.sweeps = 10, .hot = 0.4F, .cold = 0.1F, .stiffness = 3, .most_skipped = 8, .is_stepped = true}}};
  const auto partition_on = [&](unsigned count) {
    ThreadPool threads{count};
    return Annealer{{threads}, schedule}.refine({instance.graph, instance.rules}, {}, 1, Budget{}).at(0).parts;
  };
  EXPECT_TRUE(partition_on(1) == partition_on(3));
}

TEST(GpuAnnealer, GivesTheSameResultWhenMemoryMakesReplicasTakeTurns) {
  SKIP_WITHOUT_GPU();
  ThreadPool threads{1};
  const Instance instance = seeded(10000);
  const Schedule schedule{
      {{.replicas = 140, .survivors = 140, .sweeps = 4, .hot = 0.4F, .cold = 0.1F, .stiffness = 3}}};
  const auto partitions_within = [&](std::size_t bytes) {
    std::vector<Partition> partitions;
    for (Candidate& candidate :
         Annealer{{threads, Device::gpu}, schedule, bytes}.refine({instance.graph, instance.rules}, {}, 1, Budget{}))
      partitions.push_back(std::move(candidate.parts));
    return partitions;
  };
  const auto roomy = partitions_within(std::size_t{1} << 40);
  EXPECT_TRUE(partitions_within(2'000'000) == roomy);
  EXPECT_TRUE(partitions_within(1) == roomy);
  EXPECT_NE(roomy.at(0), roomy.at(139));
}

}  // namespace
}  // namespace seedjudge::hypergraph
