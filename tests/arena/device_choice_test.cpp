#include "arena/device_choice.hpp"

#include "arena/pipeline.hpp"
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

  /// For a file of so many bytes.
  bool wants_gpu(const SolverRequest& solver, std::size_t bytes, unsigned threads) const {
    const InstanceRequest instance{.challenge = find_challenge("squares"),
                                   .inputs = {scratch_.write("in", std::string(bytes, '0'))}};
    return Plan{{instance, solver}, std::nullopt}.expects_gpu(threads);
  }

 private:
  test::Scratch scratch_;
};

TEST_F(GpuUse, FollowsTheJobsSizeAndTheThreads) {
  EXPECT_TRUE(wants_gpu({}, 1, 1));
  EXPECT_FALSE(wants_gpu({}, 1, 16));
  EXPECT_TRUE(wants_gpu({}, 100, 16));
}

TEST_F(GpuUse, FollowsTheSolverThatIsAskedFor) {
  EXPECT_TRUE(wants_gpu({.name = "multiply-gpu"}, 1, 16));
  EXPECT_TRUE(wants_gpu({.command = "./mine", .isolation = {.sandboxed = false}}, 1, 16));
  EXPECT_FALSE(wants_gpu({.name = "multiply"}, 100, 1));
  EXPECT_FALSE(wants_gpu({.settings = Settings::parse("error=0")}, 100, 1));
}

TEST_F(GpuUse, IsCertainWhereTheDevicesMayDisagree) {
  register_estimates(test::Squares::name, {});
  EXPECT_TRUE(wants_gpu({}, 1, 16));

  EXPECT_FALSE(estimates_of("hypergraph").solving);
}

TEST_F(GpuUse, IsDecidedByTheInstanceOnceThereIsOne) {
  const Plan plan{{source_of("squares", "n=1").request()}, std::nullopt};

  EXPECT_EQ(plan.runner().info().name, "multiply-gpu");
  EXPECT_EQ(plan.runner_for(instance_of("squares", "n=1"), Device::cpu, 16).info().name, "multiply");
  EXPECT_EQ(plan.runner_for(instance_of("squares", "n=100"), Device::cpu, 16).info().name,
            why_no_gpu() ? "multiply" : "multiply-gpu");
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
    EXPECT_EQ(solve({.instance = source_of("spgemm", track).request()}, {threads}).device, device) << track;
}

}  // namespace
}  // namespace seedjudge::gpu_use
