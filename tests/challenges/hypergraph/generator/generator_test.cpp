#include "challenges/hypergraph/generator/cpu/lane_scan.hpp"
#include "common/error.hpp"
#include "tests/challenges/hypergraph/generator/expectations.hpp"
#include "tests/support/sanitizers.hpp"

namespace seedjudge::hypergraph {
namespace {

Form cpu_form(ThreadPool& threads, const LaneScan& scan) {
  return [&threads, scan](const Recipe& recipe) { return sample_on_cpu(recipe, {threads}, scan); };
}

TEST(ReferenceGenerator, MatchesTigUpTo10000Edges) {
  expect_golden(10'000, [](const Recipe& recipe) { return sample_reference(recipe, Progress::silent()); });
}

TEST(CpuGenerator, MatchesTigOnEveryGoldenInstance) {
  SKIP_UNDER_SANITIZERS(test::too_slow);
  ThreadPool threads{available_cores()};
  expect_golden(max_seeded_edges, cpu_form(threads, available_lane_scans().front()));
}

TEST(CpuGenerator, MatchesTigUpTo20000EdgesWithEveryInstructionSet) {
  ThreadPool threads{2};
  for (const LaneScan& scan : available_lane_scans()) {
    SCOPED_TRACE(scan.name);
    expect_golden(20'000, cpu_form(threads, scan));
  }
}

TEST(CpuGenerator, MatchesTheReferenceAtOddSizesWithEveryInstructionSet) {
  ThreadPool threads{3};
  std::vector<Form> forms;
  for (const LaneScan& scan : available_lane_scans()) forms.push_back(cpu_form(threads, scan));
  expect_like_reference(forms);
}

TEST(SeededHypergraph, DoesNotDependOnTheThreadCount) {
  const Seed seed = Seed::from_text("threads");
  ThreadPool one_thread{1};
  const SeededHypergraph expected = generate_seeded(seed, 9973, {one_thread});
  for (const unsigned count : {2, 3, 16}) {
    ThreadPool threads{count};
    const SeededHypergraph found = generate_seeded(seed, 9973, {threads});
    EXPECT_TRUE(found.graph == expected.graph) << count << " threads";
    EXPECT_TRUE(found.baseline_partition == expected.baseline_partition) << count << " threads";
  }
}

TEST(SeededHypergraph, HasUnitWeightsAndIncidenceListsThatMirrorItsPins) {
  ThreadPool threads{2};
  const Hypergraph graph = generate_seeded(Seed::from_text("mirror"), 1001, {threads}).graph;
  EXPECT_EQ(graph.edge_count(), 1001U);
  EXPECT_TRUE(graph == Hypergraph::unweighted(graph.pins, graph.node_count()));
}

TEST(SeededHypergraph, ReportsProgressUpToCompletion) {
  ThreadPool threads{1};
  RecordedProgress progress;
  generate_seeded(Seed::from_text("progress"), 2000, {threads, Device::cpu, progress});
  ASSERT_FALSE(progress.fractions.empty());
  EXPECT_LT(progress.fractions.front(), 0.1);
  EXPECT_EQ(progress.fractions.back(), 1);
  EXPECT_TRUE(progress.warnings.empty());
}

TEST(SeededHypergraph, RefusesSizesPastItsLimits) {
  ThreadPool threads{1};
  for (const EdgeId edges : {EdgeId{0}, min_seeded_edges - 1, max_seeded_edges + 1})
    EXPECT_THROW(generate_seeded({}, edges, {threads}), InputError) << edges;
}

TEST(SeededHypergraph, BlamesTheMachineForAMissingDevice) {
  if (!why_no_gpu()) GTEST_SKIP() << "this machine has a GPU";
  ThreadPool threads{1};
  EXPECT_THROW(generate_seeded({}, 1000, {threads, Device::gpu}), MachineError);
}

}  // namespace
}  // namespace seedjudge::hypergraph
