#include "arena/gpu_use.hpp"

#include "arena/jobs.hpp"
#include "challenges/registry.hpp"
#include "solvers/estimates.hpp"
#include "tests/arena/squares.hpp"
#include "tests/support/scratch.hpp"
#include "tests/support/support.hpp"

namespace seedjudge::gpu_use {
namespace {

InstanceSource source_of(std::string_view challenge, std::string_view track) {
  return InstanceSource{{find_challenge(challenge), Settings::parse(track), Seed::from_text("demo")}};
}

AnyInstance instance_of(std::string_view challenge, std::string_view track) {
  ThreadPool threads{1};
  return source_of(challenge, track).make({threads});
}

/// While a test runs, a square takes a second, and so does a byte of a file.
class GpuUse : public testing::Test {
 protected:
  void SetUp() override {
    const EstimatesRegistration<test::Squares> estimates{
        {.solving = [](const auto& instance) { return Estimate{Seconds{instance.end - instance.begin}}; },
         .solving_files = [](double bytes) { return Estimate{Seconds{bytes}}; }}};
  }
  void TearDown() override { register_estimates(test::Squares::name, {}); }

  static bool wants_gpu(const SolverRequest& solver, std::string_view track, unsigned threads) {
    return wants_gpu_to_solve("squares", solver, instance_of("squares", track), threads);
  }
};

TEST_F(GpuUse, FollowsTheJobsSizeAndTheThreads) {
  EXPECT_TRUE(wants_gpu({}, "n=1", 1));
  EXPECT_FALSE(wants_gpu({}, "n=1", 16));
  EXPECT_TRUE(wants_gpu({}, "n=100", 16));
}

TEST_F(GpuUse, FollowsTheSolverThatIsAskedFor) {
  EXPECT_TRUE(wants_gpu({.name = "multiply-gpu"}, "n=1", 16));
  EXPECT_TRUE(wants_gpu({.command = "./mine"}, "n=1", 16));
  EXPECT_FALSE(wants_gpu({.name = "multiply"}, "n=100", 1));
  EXPECT_FALSE(wants_gpu({.settings = Settings::parse("error=0")}, "n=100", 1));
}

TEST_F(GpuUse, IsCertainWhereTheDevicesMayDisagree) {
  register_estimates(test::Squares::name, {});
  EXPECT_TRUE(wants_gpu({}, "n=1", 16));
  EXPECT_TRUE(expects_gpu_to_solve(source_of("squares", "n=1"), {}, 16));
  EXPECT_FALSE(estimates_of("hypergraph").solving);
}

TEST_F(GpuUse, IsForeseenFromTheSizeOfFiles) {
  const test::Scratch scratch;
  const auto expects_gpu_for = [&](std::size_t bytes) {
    const InstanceSource source{
        {.challenge = find_challenge("squares"), .inputs = {scratch.write("in", std::string(bytes, '0'))}}};
    return expects_gpu_to_solve(source, {}, 16);
  };
  EXPECT_FALSE(expects_gpu_for(1));
  EXPECT_TRUE(expects_gpu_for(100));
}

TEST(Estimates, KeepSmallJobsOnTheCpuAndSendLargeOnesToTheGpu) {
  for (const auto& [challenge, small, large] : {std::array{"spgemm", "family=uniform,n=5000", "family=dense,rows=1000"},
                                                {"kronecker", "n=15", "n=25"},
                                                {"census", "size=tiny", "size=medium"},
                                                {"census", "n=12", "size=small"}}) {
    EXPECT_FALSE(estimates_of(challenge).solving(instance_of(challenge, small)).is_worth_a_gpu(2)) << small;
    EXPECT_TRUE(estimates_of(challenge).solving(instance_of(challenge, large)).is_worth_a_gpu(2)) << large;
  }
  for (const auto& [challenge, small, large] :
       {std::array{"spgemm", "family=uniform,n=5000", "family=uniform,n=10000000"},
        {"spgemm", "family=dense,rows=9000,inner=9", "family=dense,rows=9,inner=100000,cols=20000"},
        {"transpose", "family=rmat,scale=12", "family=rmat,scale=22"},
        {"hypergraph", "n_h_edges=10000", "n_h_edges=200000"}}) {
    EXPECT_FALSE(wants_gpu_to_generate(source_of(challenge, small), 2)) << small;
    EXPECT_TRUE(wants_gpu_to_generate(source_of(challenge, large), 2)) << large;
  }
}

TEST(Estimates, CountTheCopiesAgainstTheGpu) {
  EXPECT_TRUE((Estimate{Seconds{1}, 1e6}.is_worth_a_gpu(1)));
  EXPECT_FALSE((Estimate{Seconds{1}, 1e11}.is_worth_a_gpu(1)));
}

TEST(GpuAuto, SolvesASmallProductOnTheCpuAndALargeOneOnTheGpu) {
  SKIP_WITHOUT_GPU();
  ThreadPool threads{1};
  for (const auto& [track, device] :
       {std::pair{"family=uniform,n=5000", Device::cpu}, {"family=dense,rows=1000", Device::gpu}})
    EXPECT_EQ(run_job(SolveJob{.instance = source_of("spgemm", track).request()}, {threads}).device, device) << track;
}

}  // namespace
}  // namespace seedjudge::gpu_use
