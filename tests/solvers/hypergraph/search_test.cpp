#include "solvers/hypergraph/search/search.hpp"

#include <atomic>

#include "solvers/hypergraph/anneal/lane_annealer.hpp"
#include "solvers/hypergraph/coarsen/coarseners.hpp"
#include "solvers/hypergraph/initial/recursive_bisection.hpp"
#include "solvers/hypergraph/refine/flows.hpp"
#include "solvers/hypergraph/refine/fm.hpp"
#include "solvers/hypergraph/search/reduction.hpp"
#include "tests/solvers/hypergraph/examples.hpp"

namespace seedjudge::hypergraph {
namespace {

/// Gives each part limits of its own around its load in this partition, and fixes a tenth of the nodes.
Instance built_around(const Partition& partition, PartId parts, Random& random) {
  Instance instance = with_parts(awkward_hypergraph(partition.size(), /*heaviest=*/9, random), parts, 0);
  std::vector<WeightLimits> limits(parts);
  for (NodeId node = 0; node < partition.size(); ++node) {
    limits[partition[node]].most += instance.graph.node_weights[node];
    instance.rules.fixed.push_back(random.below(10) == 0 ? partition[node] : free_node);
  }
  for (auto& [least, most] : limits) {
    least = std::max<Weight>(0, most - random.below(40));
    most += random.below(40);
  }
  instance.rules.set_limits(limits);
  instance.rules.objective = random.below(2) == 0 ? Objective::km1 : Objective::cut;
  return instance;
}

/// Returns in how many trials the cost fell.
template <class Search, class Work>
int count_gains(const Work& work) {
  Random random{1};
  ThreadPool alone{1};
  ThreadPool several{3};
  int gains = 0;
  for (int trial = 0; trial < 60; ++trial) {
    const PartId parts = 2 + random.below(5);
    const Partition start = random_partition(50 + random.below(200), parts, random);
    const Instance instance = built_around(start, parts, random);
    const auto refined_on = [&](ThreadPool& threads) {
      return Search{threads, work}.refine({instance.graph, instance.rules}, {{start}}, trial, Budget{}).at(0);
    };
    const Candidate refined = refined_on(alone);
    EXPECT_TRUE(is_valid(instance, refined.parts)) << trial;
    EXPECT_EQ(refined.score, cost_of(instance, refined.parts)) << trial;
    EXPECT_LE(refined.score, cost_of(instance, start)) << trial;
    EXPECT_EQ(refined_on(several).parts, refined.parts) << trial;
    gains += refined.score < static_cast<double>(cost_of(instance, start)) ? 1 : 0;
  }
  return gains;
}

TEST(Fm, LowersTheCostWithinEveryRule) { EXPECT_GT(count_gains<Fm>(/*work=*/20.0), 50); }

TEST(Flows, LowerTheCostWithinEveryRule) {
  for (const std::uint32_t overlap : {1, 4})
    EXPECT_GT(count_gains<Flows>(Flows::Work{.reach = 8, .rounds = 2, .overlap = overlap}), 50);
}

TEST(LaneAnnealer, LowersTheCostWithinEveryRule) {
  Random random{3};
  for (int trial = 0; trial < 40; ++trial) {
    // With 30 parts there are so few nodes in each that the annealer swaps them too.
    const PartId parts = trial % 4 == 0 ? 30 : 2 + random.below(5);
    const Partition start = random_partition(60 + random.below(100), parts, random);
    const Instance instance = built_around(start, parts, random);
    const Problem problem{instance.graph, instance.rules};
    const LaneAnnealer annealer{100 * LaneAnnealer::sweep_work(problem), /*hot=*/0.5F};
    const Partition found = annealer.refine(problem, {{start}}, trial, Budget{}).at(0).parts;
    EXPECT_TRUE(is_valid(instance, found)) << trial;
    EXPECT_LT(cost_of(instance, found), cost_of(instance, start)) << trial;
  }
}

TEST(Flows, StraightenABorderThatNoSingleMoveShortens) {
  ThreadPool threads{1};
  const Instance instance = grid(40, 2);
  Partition stepped;
  for (NodeId node = 0; node < 1600; ++node) stepped.push_back(node % 40 < (node < 800 ? 17U : 23U) ? 0 : 1);
  ASSERT_EQ(cost_of(instance, stepped), 46);
  EXPECT_EQ(Flows(threads, {.reach = 1}).refine({instance.graph, instance.rules}, {{stepped}}, 1, Budget{}).at(0).score,
            40);
}

TEST(Reduction, MergesTwinsAndLeavesOutIsolatedNodesAtNoCost) {
  // Each edge holds two runs of 10 nodes, and the last 300 nodes have none.
  IdLists pins;
  for (NodeId first = 0; first < 490; first += 10) {
    for (NodeId pin = first; pin < first + 20; ++pin) pins.ids.push_back(pin);
    pins.end_list();
  }
  const Instance whole = with_parts(Hypergraph::unweighted(pins, 800), 2, 500);
  ThreadPool threads{1};
  const auto reduction = Reduction::of({whole.graph, whole.rules}, {}, threads);
  if (!reduction) FAIL() << "nothing was reduced";
  const Instance reduced{reduction->problem().graph, reduction->problem().rules};
  EXPECT_EQ(reduced.graph.node_count(), 50 + 2);
  Random random{2};
  const Partition partition = random_partition(reduced.graph.node_count(), 2, random);
  EXPECT_TRUE(is_valid(whole, reduction->expanded(partition)));
  EXPECT_EQ(cost_of(whole, reduction->expanded(partition)), cost_of(reduced, partition));
}

TEST(Search, KeepsWhatARefinerSpoils) {
  struct Shuffler : Refiner {
    [[nodiscard]] Population refine(const Problem& /*problem*/, Population population, std::uint64_t seed,
                                    Budget /*budget*/) const override {
      Random{seed}.shuffle(std::span{population[0].parts});
      return {{population[0].parts}};
    }
    [[nodiscard]] Seconds duration(const Problem& /*problem*/) const override { return Seconds{1}; }
  };
  ThreadPool threads{2};
  const Instance instance = grid(40, 4);
  const auto cost_with = [&](const Refiners& refiners) {
    const CyclePlan cycle{{.coarsest_nodes = 200, .weight_spread = 1, .shrink = 4},
                          [&](const Problem&, Depth) { return refiners; }};
    const Plan plan{.first = {cycle}, .later = {cycle}, .generations = 1};
    return search({instance.graph, instance.rules}, {CpuCoarsener{threads}, RecursiveBisection{threads, 1}}, plan, {},
                  1, {threads}, Budget{})
        .value_or(Candidate{.score = HUGE_VAL})
        .score;
  };
  EXPECT_LE(cost_with({std::make_shared<Shuffler>()}), cost_with({}));
  EXPECT_LT(cost_with({}), 160);
}

TEST(Plan, HasFewerCyclesInLittleTimeAndMoreInPlenty) {
  ThreadPool threads{1};
  const Instance instance = grid(100, 2);
  const Problem problem{instance.graph, instance.rules};
  const Plan untimed = multilevel_plan(problem, {threads}, Effort::best);
  Plan hurried = untimed;
  fit_cycles(hurried, problem, {threads}, Seconds{0.1});
  EXPECT_EQ(std::pair(hurried.starts, hurried.generations), std::pair(1U, 0U));
  Plan leisurely = untimed;
  fit_cycles(leisurely, problem, {threads}, Seconds{600});
  EXPECT_GT(leisurely.starts, untimed.starts);
}

TEST(Search, TakesACompetitorsPhaseInPlaceOfItsOwn) {
  struct Stripes : InitialPartitioner {
    mutable std::atomic<int> calls = 0;
    Population partition(const Problem& problem, std::uint64_t /*seed*/, Budget /*budget*/) const override {
      ++calls;
      Partition parts(problem.graph.node_count());
      std::fill_n(parts.begin(), parts.size() / 2, 1);
      return {{parts}};
    }
  } stripes;
  ThreadPool threads{2};
  const Instance instance = grid(40, 2);
  const Problem problem{instance.graph, instance.rules};
  const Plan plan = multilevel_plan(problem, {threads}, Effort::fast);
  const Candidate best =
      search(problem, {CpuCoarsener{threads}, stripes}, plan, {}, 1, {threads}, Budget{}).value_or(Candidate{});
  EXPECT_EQ(stripes.calls, plan.starts);
  EXPECT_TRUE(is_valid(instance, best.parts));
  EXPECT_EQ(best.score, cost_of(instance, best.parts));
  EXPECT_LE(best.score, 42);
}

}  // namespace
}  // namespace seedjudge::hypergraph
