#include "runs/cluster/ranks.hpp"

#include <unistd.h>

#include <numeric>

#include "common/text.hpp"
#include "runs/cluster/gpu_workers.hpp"
#include "tests/runs/run_shell.hpp"
#include "tests/support/scratch.hpp"

namespace seedjudge::runs {
namespace {

TEST(Shares, HoldEveryUnitOnceAndBalanceTheWork) {
  std::vector<double> work(101);
  std::iota(work.begin(), work.end(), 0);
  std::multiset<std::uint32_t> all;
  for (std::size_t task = 0; task < 3; ++task) {
    for (std::size_t rank = 0; rank < 2; ++rank) {
      const auto share = slice_of(work, std::array{Shard{task, 3}, Shard{rank, 2}});
      all.insert(share.begin(), share.end());
      EXPECT_NEAR(std::accumulate(share.begin(), share.end(), 0.0), 5050 / 6.0, 10);
    }
  }
  EXPECT_TRUE(std::ranges::equal(all, work));
  EXPECT_EQ(slice_of(std::vector<double>(8, 1), std::array{Shard{1, 3}}), (std::vector<std::uint32_t>{1, 4, 7}));
  EXPECT_TRUE(slice_of(std::vector<double>(2, 1), std::array{Shard{2, 3}}).empty());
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
}

TEST(Ranks, AreNoneInTheShellOfAnInteractiveStep) {
  const std::string shell = "SLURM_PTY_PORT=1234,SLURM_STEP_NUM_TASKS=4,SLURM_PROCID=0";
  EXPECT_FALSE(rank_of(environment(shell)));
  EXPECT_FALSE(rank_of(environment(shell + ",PMI_RANK=0,PMI_SIZE=4")));
  EXPECT_EQ(rank_of(environment(shell + ",PMI_RANK=0,PMI_SIZE=2,MPI_LOCALNRANKS=2"))->in_world.count, 2);
  EXPECT_EQ(rank_of(environment(shell + ",OMPI_COMM_WORLD_RANK=0,OMPI_COMM_WORLD_SIZE=3"))->in_world.count, 3);
  EXPECT_EQ(rank_of(environment(concat(shell, ",SLURM_TASK_PID=", getpid())))->in_world.count, 4);
}

TEST(Ranks, DivideTheCoresOfTheirLauncher) {
  EXPECT_EQ(threads_of_rank({0, 4}, 8, 8), 2) << "unbound, within an allocation";
  EXPECT_EQ(threads_of_rank({0, 8}, 16, 32), 4) << "bound to sockets";
  EXPECT_EQ(threads_of_rank({0, 4}, 1, 32), 1) << "bound to cores";
  EXPECT_EQ(threads_of_rank({0, 2}, 5, 5) + threads_of_rank({1, 2}, 5, 5), 5);
  EXPECT_EQ(threads_of_rank({7, 8}, 2, 2), 1);
}

TEST(ArrayTasks, TakeEachShareOnceWhateverTheirNumbers) {
  const std::vector<std::pair<int, std::vector<int>>> arrays{
      {1, {7}}, {1, {1, 3, 5}}, {1, {1, 2, 5}}, {1, {0, 1, 2, 3}}, {1, {1, 2, 3, 7, 20, 21}}, {2, {1, 3, 4, 7}}};
  for (const auto& array : arrays) {
    const std::vector<int>& tasks = array.second;
    const test::Scratch folder;
    const auto share_for = [&](int task) {
      return array_task_of(folder / "run",
                           environment(concat("SLURM_ARRAY_TASK_STEP=", array.first, ",SLURM_ARRAY_TASK_COUNT=",
                                              tasks.size(), ",SLURM_ARRAY_TASK_MIN=", tasks.front(),
                                              ",SLURM_ARRAY_TASK_MAX=", tasks.back(), ",SLURM_ARRAY_TASK_ID=", task)))
          .value();
    };
    std::map<std::size_t, int> owners;
    for (const int task : tasks) owners[share_for(task).index] = task;

    EXPECT_EQ(owners.size(), tasks.size());
    EXPECT_EQ(owners.rbegin()->first, tasks.size() - 1);
    for (const auto& [share, task] : owners) EXPECT_EQ(share_for(task).index, share) << "when it starts again";
  }
}

TEST(ArrayTasks, InEvenStepsNeedNoCommonFolder) {
  const std::string array =
      "SLURM_ARRAY_TASK_COUNT=3,SLURM_ARRAY_TASK_MIN=10,SLURM_ARRAY_TASK_MAX=14,SLURM_ARRAY_TASK_ID=";
  EXPECT_EQ(array_task_of({}, environment(array + "12,SLURM_ARRAY_TASK_STEP=2"))->index, 1);
  EXPECT_EQ(array_task_of({}, environment(array + "14"))->index, 2);
  EXPECT_THROW(array_task_of({}, environment(array + "15")), InputError);
}

TEST(GpuWorkers, SeeOneDeviceEachAndPassOnTheirErrors) {
  const std::vector<std::string> gpus{"4", "30", "500"};
  const auto answer_to = [&](const std::string& script) { return GpuWorkers(gpus, {"sh", "-c", script}).wait(); };
  const auto before = system_environment(visible_gpus_variable);

  EXPECT_EQ(answer_to("printf d$((${SEEDJUDGE_GPU_WORKER%/3} * CUDA_VISIBLE_DEVICES)) >&3"), 1030);
  EXPECT_EQ(system_environment(visible_gpus_variable), before);
  const test::Scratch scratch;
  try {
    throw MachineError{ErrorCode::disk_full, "full"};
  } catch (const MachineError&) {
    scratch.write("error", 'e' + encode_current_error());
  }
  EXPECT_TRUE(test::matches(
      test::error_of<MachineError>([&] { answer_to(concat("cat ", (scratch / "error").native(), " >&3")); }),
      test::because(ErrorCode::disk_full, "GPU 30", "full")));
  EXPECT_TRUE(test::matches(test::error_of<MachineError>([&] { answer_to("kill -9 $$"); }),
                            test::because(ErrorCode::process_failed, "GPU 30")));
}

TEST(GpuWorkers, RunTheirSliceOfTheSameCommandAndLeaveTheRestToTheParent) {
  const test::RunShell shell;

  const test::Outcome worker = shell.run("SEEDJUDGE_GPU_WORKER=1/4 " + test::batch + "--out r 3> answer");

  EXPECT_EQ(worker.status, 0) << worker.err;
  EXPECT_EQ(worker.out, "");
  EXPECT_EQ(shell.read("answer"), "d10");
  const auto parent = shell.json_of(test::batch + "--out r");
  EXPECT_EQ(parent.at("ran"), 30);
  EXPECT_EQ(parent.at("root"), shell.root_of(test::batch + "--out alone"));
}

TEST(GpuWorkers, CountTheGpusBeforePlanningAndSendAFaultyPlanToTheParent) {
  const test::RunShell shell;
  const std::string lacks_input = " seedjudge run hypergraph --input none.hgr --track parts=2 --out r --json 3> answer";

  shell.run("SEEDJUDGE_GPU_WORKER=count" + lacks_input);
  EXPECT_EQ(shell.read("answer"), "d0");
  EXPECT_EQ(shell.run("SEEDJUDGE_GPU_WORKER=1/2" + lacks_input).out, "");
  EXPECT_TRUE(test::matches(test::error_of<InputError>([&] { throw_encoded_error(shell.read("answer").substr(1)); }),
                            test::because(ErrorCode::file_not_found, "none.hgr")));
}

TEST(GpuWorkers, HaveTheirParentsStandardOutputAndSoItsFingerprints) {
  const std::vector<std::string> gpus{"0", "1"};
  const std::string script = "[ /proc/$$/fd/1 -ef /proc/$PPID/fd/1 ]; printf d$((1 - $?)) >&3";
  EXPECT_EQ(GpuWorkers(gpus, {"sh", "-c", script}).wait(), 1);
}

}  // namespace
}  // namespace seedjudge::runs
