#include "tests/challenges/hypergraph/generator/expectations.hpp"
#include "tests/support/support.hpp"

#if SEEDJUDGE_HAS_CUDA
namespace seedjudge::hypergraph {
namespace {

// Those of a GPU whose ex2 is one bit off for the input 1.
Checksums faulty_checksums() {
  Checksums sums = recorded_checksums();
  ++sums[512 + 127];
  return sums;
}

Form gpu_form(const Checksums& hardware) {
  return [hardware](const Recipe& recipe) { return sample_on_gpu(recipe, Progress::silent(), hardware); };
}

TEST(FunctionCheck, AcceptsTheRecordedChecksums) { EXPECT_TRUE(match_the_model(recorded_checksums())); }

TEST(FunctionCheck, RejectsOneWrongBit) { EXPECT_FALSE(match_the_model(faulty_checksums())); }

TEST(GpuModelMath, MatchesTheRecordedChecksumsOnEveryInput) {
  SKIP_WITHOUT_GPU();
  EXPECT_TRUE(checksums_on_gpu(GpuFunctions::model) == recorded_checksums());
}

TEST(GpuGenerator, MatchesTigOnEveryGoldenInstance) {
  SKIP_WITHOUT_GPU();
  expect_golden(max_seeded_edges, gpu_form(hardware_checksums()));
}

TEST(GpuGenerator, MatchesTigOnEveryGoldenInstanceAfterFallingBackToTheModel) {
  SKIP_WITHOUT_GPU();
  expect_golden(max_seeded_edges, gpu_form(faulty_checksums()));
}

TEST(GpuGenerator, MatchesTheReferenceAtOddSizes) {
  SKIP_WITHOUT_GPU();
  expect_like_reference({gpu_form(hardware_checksums()), gpu_form(faulty_checksums())});
}

TEST(GpuGenerator, MatchesTheCpuAtASizeThatTakesSeveralLaunches) {
  SKIP_WITHOUT_GPU();
  ThreadPool threads{available_cores()};
  RecordedProgress progress;
  const Seed seed = Seed::from_text("large");
  const SeededHypergraph found = generate_seeded(seed, 600'001, {threads, Device::gpu, progress});
  EXPECT_GT(progress.fractions.size(), 1U);
  EXPECT_TRUE(found.graph == generate_seeded(seed, 600'001, {threads, Device::cpu}).graph);
}

TEST(GpuGenerator, WarnsOnlyWhenItFallsBack) {
  SKIP_WITHOUT_GPU();
  const Recipe recipe{Seed::from_text("warning"), 2001};
  RecordedProgress progress;
  sample_on_gpu(recipe, progress, recorded_checksums());
  EXPECT_EQ(progress.warnings.size(), 0U);
  sample_on_gpu(recipe, progress, faulty_checksums());
  EXPECT_EQ(progress.warnings.size(), 1U);
}

}  // namespace
}  // namespace seedjudge::hypergraph
#endif
