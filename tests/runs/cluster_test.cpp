#include "tests/runs/run_shell.hpp"
#include "tests/support/mpirun.hpp"

namespace seedjudge::test {
namespace {

TEST(Cluster, SpreadsOverSlurmTasksAndRanks) {
  const RunShell shell;
  shell.run(
      "export SQUARES_LOG=log SLURM_ARRAY_TASK_{MIN=1,MAX=2,COUNT=2} SLURM_STEP_NUM_TASKS=3; for task in 1 2; do "
      "for rank in 0 1 2; do SLURM_ARRAY_TASK_ID=$task SLURM_PROCID=$rank " +
      batch + "--out r & done; done; wait");
  EXPECT_EQ(shell.lines_in("log"), 40);
  EXPECT_EQ(shell.run("ls r/journals/*.jsonl | wc -l").out, "6\n");
  EXPECT_EQ(shell.root_of("seedjudge audit r"), shell.root_of(batch + "--out fresh"));
}

TEST(Cluster, AnExplicitShardBeatsTheEnvironment) {
  const RunShell shell;
  shell.run("export SQUARES_LOG=log SLURM_ARRAY_TASK_{ID=1,COUNT=2} SLURM_STEP_NUM_TASKS=4 SLURM_PROCID=1; " + batch +
            "--out r --shard 1/4");
  EXPECT_EQ(shell.lines_in("log"), 10);
}

TEST(Cluster, ARankWithFailuresLetsTheOthersFinish) {
  const RunShell shell;
  const std::string rank = "export SQUARES_ERROR=1 OMPI_COMM_WORLD_SIZE=2; OMPI_COMM_WORLD_RANK=";
  EXPECT_EQ(shell.run(rank + "0 " + batch + "--out r").status, 0);
  EXPECT_EQ(shell.run(rank + "1 " + batch + "--out r").status, 1);
}

TEST(Cluster, ResumesUnderMpirunWithOtherRanksAfterOneIsKilled) {
  const RunShell shell;
  SKIP_WITHOUT_MPIRUN(shell);
  const std::string mpirun = "export SQUARES_LOG=log; " + test::mpirun;
  const std::string job = long_job + "--out r";
  EXPECT_NE(shell.run(concat(mpirun, "-n 2 ", job, " : -n 1 env SQUARES_KILL=2 ", job)).status, 0);
  const int finished = shell.json_of("seedjudge audit r --partial")["finished"];
  EXPECT_GE(finished, 2);
  EXPECT_LE(finished, 13);

  EXPECT_TRUE(reports(shell.run(concat("rm log; ", mpirun, "-n 2 ", job)), 0, "VALID"));
  EXPECT_EQ(shell.lines_in("log"), 16 - finished);
  EXPECT_EQ(shell.root_of("seedjudge audit r"), shell.root_of(long_job + "--out fresh"));
}

}  // namespace
}  // namespace seedjudge::test
