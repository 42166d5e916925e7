#include "common/system/control_group.hpp"

#include "tests/support/scratch.hpp"

namespace seedjudge::test {
namespace {

GroupMemory memory_with(std::initializer_list<std::pair<std::string, std::string>> files) {
  const Scratch root;
  for (const auto& [name, text] : files) {
    create_directories((root / name).parent_path());
    root.write(name, text);
  }
  return control_group_memory(root / ".");
}

TEST(ControlGroup, IsBoundByTheTightestGroupAboveTheProcess) {
  const GroupMemory memory =
      memory_with({{"proc/self/cgroup", "0::/slurm/job_7/step_0\n"},
                   {"proc/self/mountinfo", "35 24 0:30 / /sys/fs/cgroup rw shared:9 - cgroup2 cgroup2 rw\n"},
                   {"sys/fs/cgroup/slurm/memory.max", "9000\n"},
                   {"sys/fs/cgroup/slurm/memory.stat", "anon 8000\nfile 900\nshmem 500\n"},
                   {"sys/fs/cgroup/slurm/job_7/memory.max", "4000\n"},
                   {"sys/fs/cgroup/slurm/job_7/step_0/memory.max", "max\n"},
                   {"sys/fs/cgroup/slurm/job_8/memory.max", "10\n"}});
  EXPECT_EQ(memory.limit, 4000);
  EXPECT_EQ(memory.left, 500);
}

TEST(ControlGroup, IsFoundInVersion1BelowAContainersBranch) {
  const GroupMemory memory = memory_with(
      {{"proc/self/cgroup", "5:cpu:/other\n4:memory:/docker/ab/job\n0::/\n"},
       {"proc/self/mountinfo", "40 36 0:36 /docker/ab /sys/fs/cgroup/memory ro - cgroup cgroup rw,memory\n"},
       {"sys/fs/cgroup/memory/memory.limit_in_bytes", "9223372036854771712\n"},
       {"sys/fs/cgroup/memory/job/memory.limit_in_bytes", "3000\n"},
       {"sys/fs/cgroup/memory/job/memory.stat", "rss 1\ntotal_rss 1000\n"}});
  EXPECT_EQ(memory.limit, 3000);
  EXPECT_EQ(memory.left, 2000);
}

TEST(ControlGroup, SetsNoLimitWhereThereIsNone) { EXPECT_EQ(memory_with({}).left, UINT64_MAX); }

}  // namespace
}  // namespace seedjudge::test
