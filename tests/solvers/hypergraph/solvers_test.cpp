#include <fstream>
#include <nlohmann/json.hpp>
#include <numeric>

#include "challenges/hypergraph/files/partition_file.hpp"
#include "common/error.hpp"
#include "common/text.hpp"
#include "tests/solvers/hypergraph/examples.hpp"
#include "tests/support/sanitizers.hpp"
#include "tests/support/scratch.hpp"

namespace seedjudge::hypergraph {
namespace {

struct Options {
  std::string settings;
  unsigned threads = 2;
  std::string seed = "1";
  std::optional<Seconds> time_limit;
  std::function<void(AnySolution)> on_save;
};

Solved<Partition> solve_with(const Solver& solver, const Instance& instance, const Options& options = {}) {
  ThreadPool threads{options.threads};
  const auto solved = solver.solve(AnyInstance::holding(instance),
                                   {{threads, solver.info.device},
                                    Settings::parse(options.settings).completed(solver.info.settings, "setting"),
                                    Seed::from_text(options.seed),
                                    options.time_limit,
                                    {},
                                    options.on_save});
  return {solved.solution.as<Partition>(), solved.time_limited, solved.notes};
}

Instance load(const std::vector<std::filesystem::path>& files, const std::string& track) {
  ThreadPool threads{1};
  return Partitioning::load(Settings::parse(track).completed(Partitioning::info().input_keys, "key"), files, {threads});
}

/// An instance whose limits are just those of one hidden partition.
Instance tight_instance(Random& random) {
  const NodeId nodes = 1 + random.below(random.below(2) == 0 ? 12 : 300);
  const Weight heaviest = std::array<Weight, 3>{1, 20, 4'000'000'000}[random.below(3)];
  Instance instance{.graph = awkward_hypergraph(nodes, heaviest, random)};
  Rules& rules = instance.rules;
  rules.parts = 1 + random.below(std::min(nodes, random.below(4) == 0 ? 100U : 10U));
  rules.objective = random.below(2) == 0 ? Objective::km1 : Objective::cut;

  // Each node goes to the lightest part, so the limits come out close to the average.
  std::vector<Weight> loads(rules.parts);
  const bool fixes_nodes = random.below(3) == 0;
  for (NodeId node = 0; node < nodes; ++node) {
    const PartId part = node < rules.parts ? node : std::ranges::min_element(loads) - loads.begin();
    loads[part] += instance.graph.node_weights[node];
    if (fixes_nodes) rules.fixed.push_back(random.below(5) == 0 ? part : free_node);
  }
  rules.max_part_weight = std::ranges::max(loads);
  rules.min_part_weight = random.below(2) == 0 ? std::ranges::min(loads) : 0;
  // Some get a limit for each part, no looser than that.
  if (nodes % 4 == 0 && heaviest <= 20) {
    std::vector<WeightLimits> limits;
    limits.reserve(loads.size());
    for (const Weight load : loads) limits.push_back({rules.min_part_weight, load});
    rules.set_limits(limits);
  }
  return instance;
}

/// These weights pass every count, yet no set of them makes the 11 that each of two parts must hold.
Instance unpackable() { return with_parts(Hypergraph::weighted({}, {7, 5, 5, 5}, {}), 2, 11); }

const Solver& greedy() { return find_solver("hypergraph", "greedy"); }

TEST(Greedy, PacksWhereverAPackingExists) {
  Random random{1};
  for (int trial = 0; trial < 1000; ++trial) {
    const Instance instance = tight_instance(random);
    ASSERT_TRUE(is_valid(instance, solve_with(greedy(), instance).solution)) << "trial " << trial;
  }
}

TEST(Greedy, FindsAPerfectPackingThatNoGreedyOrderDoes) {
  // Only {5, 4, 3} twice and {4, 4, 4} make three parts of 12.
  const Instance instance = with_parts(Hypergraph::weighted({}, {5, 5, 4, 4, 4, 4, 4, 3, 3}, {}), 3, 12);
  EXPECT_TRUE(is_valid(instance, solve_with(greedy(), instance).solution));
}

TEST(Greedy, NamesAPartWhenNoPackingExists) {
  EXPECT_TRUE(test::matches(test::error_of<InputError>([] { solve_with(greedy(), unpackable()); }),
                            test::because(ErrorCode::infeasible, "part 0", "12", "11")));
}

TEST(Greedy, SaysWhenItFoundNeitherAPackingNorAProof) {
  // Divided by 3, one weight leaves 1 and the others leave 0, but half of the total leaves 2.
  Random random{3};
  std::vector<Weight> weights(61, 4);
  for (Weight& weight : std::span{weights}.subspan(1)) weight = 6 * Weight{1 + random.below(1 << 30)};
  const Instance instance =
      with_parts(Hypergraph::weighted({}, weights, {}), 2, std::reduce(weights.begin(), weights.end()) / 2);
  EXPECT_TRUE(test::matches(test::error_of<SolverError>([&] { solve_with(greedy(), instance); }),
                            test::because(ErrorCode::no_solution_found)));
}

TEST(Greedy, ComesCloseToTheBaselineOfASeededInstance) {
  // The baseline has a head start: its first split follows the generator's hidden numbering.
  const Instance instance = seeded(4000);
  EXPECT_LT(cost_of(instance, solve_with(greedy(), instance).solution), instance.baseline.value_or(0) * 115 / 100);
}

class Annealing : public OnEachDevice {
 protected:
  static Solved<Partition> solve(const Instance& instance, const Options& options = {}) {
    return solve_with(best_solver("hypergraph", GetParam()), instance, options);
  }
  /// Checks that the partition is valid, too.
  static Weight solved_cost(const Instance& instance, const Options& options = {}) {
    const Partition partition = solve(instance, options).solution;
    EXPECT_TRUE(is_valid(instance, partition));
    return cost_of(instance, partition);
  }
};
RUN_ON_EACH_DEVICE(Annealing);

TEST_P(Annealing, ReachesTheOptimumOfEverySmallCase) {
  const std::filesystem::path folder = "tests/challenges/hypergraph/cases";
  int solved = 0;
  for (const auto& entry : nlohmann::json::parse(std::ifstream{folder / "cases.json"})) {
    if (entry.contains("partition") || entry["expect"]["exit"] != 0) continue;
    const Instance instance = load({folder / entry["file"].get<std::string>()},
                                   concat("parts=", entry["parts"].dump(), ",epsilon=", entry["epsilon"].dump()));
    for (const std::string settings : {"strategy=auto", "strategy=multilevel"})
      EXPECT_EQ(solved_cost(instance, {settings}), entry["expect"]["km1"].get<Weight>()) << entry["file"];
    ++solved;
  }
  EXPECT_EQ(solved, 11);
}

TEST_P(Annealing, PacksWhereverAPackingExists) {
  Random random{2};
  for (int trial = 0; trial < 150; ++trial) {
    const Instance instance = tight_instance(random);
    const Options options{trial % 2 == 0 ? "effort=fast,strategy=flat" : "effort=fast,strategy=multilevel"};
    ASSERT_TRUE(is_valid(instance, solve(instance, options).solution)) << "trial " << trial;
  }
}

TEST_P(Annealing, RefusesLimitsThatNoPackingMeets) {
  for (const std::string settings : {"strategy=auto", "strategy=multilevel"})
    EXPECT_THROW(solve(unpackable(), {settings}), InputError);
}

TEST_P(Annealing, LeavesAGiantNetOfASmallHypergraphUncut) {
  // The net has the even nodes, which fill one part. Keeping it whole cuts only the 32 pairs.
  constexpr NodeId nodes = 200;
  IdLists pins;
  std::set<NodeId> giant;
  for (NodeId node = 0; node < nodes; node += 2) giant.insert(node);
  add_edge(pins, giant);
  for (NodeId pair = 0; pair < 32; ++pair) add_edge(pins, {4 * pair, 4 * pair + 1});
  std::vector<Weight> edge_weights(33, 1);
  edge_weights[0] = 100;
  const Hypergraph graph =
      Hypergraph::weighted(std::move(pins), std::vector<Weight>(nodes, 1), std::move(edge_weights));

  EXPECT_EQ(solved_cost(with_parts(graph, 2, nodes / 2)), 32);
}

TEST_P(Annealing, CutsSmallGridsAboutAsWellAsStraightLines) {
  constexpr int seeds = 10;
  for (const auto& [side, parts, straight] :
       {std::array{14, 2, 14}, {14, 4, 28}, {12, 9, 48}, {8, 16, 48}, {18, 9, 72}}) {
    Weight sum = 0;
    for (int seed = 0; seed < seeds; ++seed) sum += solved_cost(grid(side, parts), {.seed = std::to_string(seed)});
    EXPECT_LE(sum, seeds * straight * 106 / 100) << side << " in " << parts;
  }
}

TEST_P(Annealing, SeparatesARingOfCliquesForAnyNumberOfParts) {
  for (const PartId parts : {2, 3, 13, 37, 64, 100}) EXPECT_EQ(solved_cost(ring_of_cliques(parts)), parts);
}

TEST_P(Annealing, CutsAGridAlmostAsWellAsStraightLines) {
  EXPECT_LE(solved_cost(grid(64, 2)), 64 * 105 / 100);
  EXPECT_LE(solved_cost(grid(64, 16)), 6 * 64 * 105 / 100);
  EXPECT_LE(solved_cost(grid(128, 1024), {"effort=fast"}), 62 * 128 * 120 / 100);
}

TEST_P(Annealing, CutsALargeGridAlikeOnAnyNumberOfThreads) {
  const Instance instance = grid(240, 36);
  const Partition partition = solve(instance, {"effort=fast", /*threads=*/1}).solution;
  EXPECT_TRUE(is_valid(instance, partition));
  EXPECT_LE(cost_of(instance, partition), 10 * 240 * 125 / 100);
  EXPECT_TRUE(solve(instance, {"effort=fast", /*threads=*/4}).solution == partition);
}

TEST_P(Annealing, LeavesIsolatedNodesToFillTheGaps) {
  // Each of the 20 cliques fits in a part, with room for 30 of the 600 nodes that have no edge.
  const Instance instance = with_parts(Hypergraph::unweighted(ring_of_cliques(20).graph.pins, 760), 20, 39);
  EXPECT_LE(solved_cost(instance), 20);
  const Instance nearly_empty = with_parts(Hypergraph::unweighted({{0, 2, 4}, {0, 1, 1, 2}}, 300'000), 2, 150'000);
  EXPECT_EQ(solved_cost(nearly_empty), 0);
}

TEST_P(Annealing, LetsIsolatedNodesFillWholePartsToTheirLowerLimits) {
  // Half of the nodes have no edge. The grid fits in one of two parts, or in two of four.
  Instance instance = with_parts(Hypergraph::unweighted(grid(30, 2).graph.pins, 1800), 2, 936);
  instance.rules.min_part_weight = 864;
  EXPECT_EQ(solved_cost(instance), 0);
  instance.rules = {.parts = 4, .max_part_weight = 486};
  instance.rules.min_part_weight = 415;
  EXPECT_LE(solved_cost(instance), 33);
}

TEST_P(Annealing, MinimisesTheObjectiveItIsGiven) {
  // Parts hold two nodes. The heavy edge is cut in any case, but {0, 1} {2, 3} {4, 5} keeps it in two parts; the
  // light edges would rather have {0, 4} {1, 5} {2, 3}.
  IdLists pins;
  add_edge(pins, {0, 1, 2, 3});
  add_edge(pins, {0, 4});
  add_edge(pins, {1, 5});
  Instance instance = with_parts(Hypergraph::weighted(pins, std::vector<Weight>(6, 1), {10, 1, 1}), 3, 2);
  EXPECT_EQ(solved_cost(instance), 12);
  EXPECT_EQ(solved_cost(instance, {"strategy=multilevel"}), 12);
  instance.rules.objective = Objective::cut;
  EXPECT_EQ(solved_cost(instance), 10);
  EXPECT_EQ(solved_cost(instance, {"strategy=multilevel"}), 10);
}

TEST_P(Annealing, GivesTheSameBytesOnAnyNumberOfThreads) {
  for (const Instance& instance : {seeded(2000), grid(50, 5), grid(50, 150), grid(13, 7)}) {
    const std::string effort = instance.baseline ? "effort=fast" : "effort=default";
    const Partition alone = solve(instance, {effort, /*threads=*/1}).solution;
    EXPECT_EQ(solve(instance, {effort, /*threads=*/5}).solution, alone);
    EXPECT_NE(solve(instance, {effort, /*threads=*/5, /*seed=*/"other"}).solution, alone);
  }
}

TEST_P(Annealing, ChoosesItsStrategyFromTheHypergraphAlone) {
  SKIP_UNDER_SANITIZERS(test::too_slow);
  const auto strategy_for = [](const Instance& instance) {
    return std::get<std::string>(solve(instance, {"effort=fast"}).notes.at(0).value);
  };
  EXPECT_EQ(strategy_for(with_parts(seeded(10000).graph, 32, 300)), "flat");
  EXPECT_EQ(strategy_for(grid(40, 32)), "multilevel");
  EXPECT_EQ(strategy_for(grid(3, 2)), "exhaustive");
  Instance by_cut = seeded(10000);
  by_cut.rules.objective = Objective::cut;
  EXPECT_EQ(strategy_for(by_cut), "multilevel");
}

TEST_P(Annealing, SeparatesHubsThatEachLeadTheirOwnCluster) {
  IdLists pins;
  for (NodeId leaf = 40; leaf < 4000; ++leaf) add_edge(pins, {leaf % 40, leaf});
  EXPECT_EQ(solved_cost(with_parts(Hypergraph::unweighted(pins, 4000), 40, 103), {"effort=fast"}), 0);
}

TEST_P(Annealing, KeepsLargeEdgesWhole) {
  // A ring of 32 edges, each of which shares 40 nodes with the next.
  IdLists pins;
  for (NodeId edge = 0; edge < 32; ++edge) {
    std::set<NodeId> members;
    for (NodeId i = 0; i < 40; ++i) members.insert({i * 32 + edge, i * 32 + (edge + 1) % 32});
    add_edge(pins, members);
  }
  EXPECT_EQ(solved_cost(with_parts(Hypergraph::unweighted(pins, 1280), 4, 329)), 4);
}

TEST_P(Annealing, IsNotMisledByAClockNet) {
  // A chain of 64 hubs with 31 leaves each, and one edge over all the leaves.
  IdLists pins;
  std::set<NodeId> leaves;
  for (NodeId node = 1; node < 2048; ++node) {
    add_edge(pins, {node < 64 ? node - 1 : node % 64, node});
    if (node >= 64) leaves.insert(node);
  }
  add_edge(pins, leaves);
  EXPECT_EQ(solved_cost(with_parts(Hypergraph::unweighted(pins, 2048), 16, 131)), 15 + 15);
}

TEST_P(Annealing, CutsATableIntoBlocks) {
  // The rows and columns of a 50 by 50 array.
  IdLists pins;
  for (const auto& [along, across] : {std::pair{1U, 50U}, std::pair{50U, 1U}}) {
    for (NodeId line = 0; line < 50; ++line) {
      for (NodeId i = 0; i < 50; ++i) pins.ids.push_back(line * across + i * along);
      pins.end_list();
    }
  }
  const Instance instance = with_parts(Hypergraph::unweighted(pins, 2500), 4, 640);
  EXPECT_LE(solved_cost(instance, {"effort=fast"}), cost_of(instance, solve_with(greedy(), instance).solution));
  EXPECT_EQ(solved_cost(instance), 100);
}

TEST_P(Annealing, GivesEachPartItsOwnLimit) {
  // Straight cuts give a half and two quarters for 60.
  Instance instance = grid(40, 3);
  instance.rules.set_limits({{0, 412}, {0, 824}, {0, 412}});
  EXPECT_LE(solved_cost(instance), 63);
  EXPECT_LE(solved_cost(instance, {"strategy=flat,effort=fast"}), 300);

  Instance many = grid(60, 100);
  std::vector<WeightLimits> limits(100, {10, 19});
  std::fill_n(limits.begin(), 25, WeightLimits{80, 93});
  many.rules.set_limits(limits);
  EXPECT_LE(solved_cost(many), 18 * 60 * 115 / 100);
}

TEST_P(Annealing, UsesAllOfALooseBalance) {
  // One corner for each of the other two parts, at two edges each.
  Instance instance = grid(30, 3);
  instance.rules.max_part_weight = 900;
  EXPECT_EQ(solved_cost(instance), 4);
}

TEST_P(Annealing, BeatsTheBaselineOfASeededInstanceByAQuarter) {
  const Instance instance = seeded(10000);
  EXPECT_LT(solved_cost(instance, {"effort=fast"}), instance.baseline.value_or(0) * 3 / 4);
}

TEST_P(Annealing, ImprovesAStartingPartitionAndNeverSpoilsOne) {
  const test::Scratch scratch;
  const Instance instance = grid(40, 4);
  const Options from_file{"effort=fast,initial=" + (scratch / "start.part").string()};
  Partition quadrants;
  for (NodeId node = 0; node < 1600; ++node) quadrants.push_back(node / 800 * 2 + node % 40 / 20);
  write_partition(quadrants, scratch / "start.part");
  EXPECT_LE(solved_cost(instance, from_file), 80);

  // A start that is out of balance is mended, and the result keeps its numbering of the parts.
  Partition lopsided = quadrants;
  std::fill_n(lopsided.begin() + 800, 20, 0);
  std::fill_n(lopsided.begin() + 840, 20, 0);
  write_partition(lopsided, scratch / "start.part");
  const Partition mended = solve(instance, from_file).solution;
  EXPECT_TRUE(is_valid(instance, mended));
  for (const NodeId corner : {0, 39, 1560, 1599}) EXPECT_EQ(mended[corner], quadrants[corner]);

  quadrants[6] = 4;
  write_partition(quadrants, scratch / "start.part");
  EXPECT_TRUE(test::matches(test::error_of<InputError>([&] { solve(instance, from_file); }),
                            test::because(ErrorCode::out_of_range, "start.part", "node 7", "part 4", "0", "3")));
}

TEST_P(Annealing, ReturnsAValidPartitionHoweverShortTheTimeAndSaysItWasLimited) {
  for (const Instance& instance : {seeded(2000), grid(50, 5), grid(50, 150), grid(13, 7)}) {
    for (const double seconds : {1e-6, 0.005, 0.1}) {
      const auto solved = solve(instance, {.settings = "effort=best", .time_limit = Seconds{seconds}});
      EXPECT_TRUE(is_valid(instance, solved.solution));
      EXPECT_TRUE(solved.time_limited);
    }
  }
  EXPECT_FALSE(solve(grid(10, 2)).time_limited);
}

TEST_P(Annealing, MakesValidPartitionsWithTimeToSpareAtEveryEffort) {
  struct Ended {};
  for (const Instance& instance : {seeded(1000), grid(50, 5)}) {
    // The search would use all of the time, so it is ended after its first cycle.
    const auto check_and_end = [&](const AnySolution& saved) {
      EXPECT_TRUE(is_valid(instance, saved.as<Partition>()));
      throw Ended{};
    };
    for (const std::string effort : {"fast", "default", "best"}) {
      const Options options{.settings = "effort=" + effort, .time_limit = Seconds{60}, .on_save = check_and_end};
      EXPECT_THROW(solve(instance, options), Ended) << effort;
    }
  }
}

TEST_P(Annealing, PartitionsARealCircuitWithAreasAndFixedCells) {
  const auto data = test::external_data("hypergraph/data");
  SKIP_WITHOUT_FILE(data / "ibm01.hgr");
  // Mt-KaHyPar's default preset gives about 3250, and the best known cut with areas is 216.
  EXPECT_LT(solved_cost(load({data / "ibm01.hgr"}, "parts=64")), 3250);
  EXPECT_LT(solved_cost(load({data / "ibm01.weight.hgr"}, "parts=2,ubfactor=2")), 240);
  const Instance fixed = load({data / "ibm01.hgr", data / "ibm01.k4.p1.fix"}, "parts=4");
  EXPECT_LT(solved_cost(fixed), cost_of(fixed, solve_with(greedy(), fixed).solution) / 4);
}

}  // namespace
}  // namespace seedjudge::hypergraph
