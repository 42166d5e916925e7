#include "arena/runs/ranks.hpp"

#include <csignal>
#include <numeric>

#include "arena/runs/gpu_workers.hpp"
#include "common/text.hpp"
#include "tests/scratch.hpp"

namespace seedjudge::runs {
namespace {

TEST(Shares, HoldEveryUnitOnceAndBalanceTheWork) {
  std::vector<double> work(101);
  std::iota(work.begin(), work.end(), 0);
  std::multiset<std::uint32_t> all;
  for (std::size_t task = 0; task < 3; ++task) {
    for (std::size_t rank = 0; rank < 2; ++rank) {
      const auto share = share_of(work, std::array{Shard{task, 3}, Shard{rank, 2}});
      all.insert(share.begin(), share.end());
      EXPECT_NEAR(std::accumulate(share.begin(), share.end(), 0.0), 5050 / 6.0, 10);
    }
  }
  EXPECT_TRUE(std::ranges::equal(all, work));
  EXPECT_EQ(share_of(std::vector<double>(8, 1), std::array{Shard{1, 3}}), (std::vector<std::uint32_t>{1, 4, 7}));
  EXPECT_TRUE(share_of(std::vector<double>(2, 1), std::array{Shard{2, 3}}).empty());
}

Environment environment(const std::string& assignments) {
  return [values = Settings::parse(assignments)](const std::string& name) -> std::optional<std::string> {
    if (!values.has(lower_case(name))) return std::nullopt;
    return values.text(lower_case(name));
  };
}

TEST(Ranks, ComeFromTheInnermostLauncher) {
  EXPECT_FALSE(rank_of(environment("SLURM_PROCID=0,SLURM_NTASKS=4"))) << "a batch script is one process";
  const auto rank =
      rank_of(environment("SLURM_PROCID=0,SLURM_STEP_NUM_TASKS=2,OMPI_COMM_WORLD_RANK=5,OMPI_COMM_WORLD_SIZE=8,"
                          "OMPI_COMM_WORLD_LOCAL_RANK=1"));
  EXPECT_EQ(rank->in_world.index, 5);
  EXPECT_EQ(rank->in_world.count, 8);
  EXPECT_EQ(rank->on_node.index, 1);
  EXPECT_THROW(rank_of(environment("PMI_RANK=2,PMI_SIZE=2")), InputError);

  const std::string array =
      "SLURM_ARRAY_TASK_COUNT=3,SLURM_ARRAY_TASK_MIN=10,SLURM_ARRAY_TASK_MAX=14,SLURM_ARRAY_TASK_ID=12";
  EXPECT_EQ(array_task_of(environment(array + ",SLURM_ARRAY_TASK_STEP=2"))->index, 1);
  EXPECT_THROW(array_task_of(environment(array)), InputError);
}

TEST(Workers, SeeOneDeviceEachAndPassOnTheirErrors) {
  const auto visible = [] { return *system_environment("CUDA_VISIBLE_DEVICES"); };
  const std::vector<std::string> gpus{"4", "30", "500"};
  const auto before = system_environment("CUDA_VISIBLE_DEVICES");
  EXPECT_EQ(GpuWorkers(gpus, [&](std::size_t index) { return index * std::stoul(visible()); }).wait(), 1030);
  EXPECT_EQ(visible(), "4");
  const auto full = [](std::size_t) -> std::uint64_t { throw MachineError{"full"}; };
  EXPECT_EQ(test::message_of<MachineError>([&] { GpuWorkers(gpus, full).wait(); }), "GPU 30: full");
  const auto killed = [](std::size_t) -> std::uint64_t { return raise(SIGKILL); };
  EXPECT_TRUE(test::contains(test::message_of<MachineError>([&] { GpuWorkers(gpus, killed).wait(); }), "GPU 30 died"));
  before ? see_only_gpu(*before) : static_cast<void>(unsetenv("CUDA_VISIBLE_DEVICES"));
}

}  // namespace
}  // namespace seedjudge::runs
