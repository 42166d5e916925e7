#include "arena/runner.hpp"
#include "challenges/registry.hpp"
#include "tests/arena/sandbox/judging.hpp"
#include "tests/support/support.hpp"

namespace seedjudge::test {
namespace {

/// Docker's masked /proc, imitated in a mount namespace of the test's own.
class MaskedProc : public Judging {
 protected:
  Outcome run_masked(const std::string& command) const {
    commands.write(
        "masked",
        concat("mount --bind /dev/null /proc/version && unshare --user --map-user=1 --map-group=1 ", command));
    return shell.run(concat("unshare --user --map-root-user --mount bash ", (commands / "masked").native()));
  }

  void SetUp() override {
    Judging::SetUp();
    if (run_masked("true").status != 0) GTEST_SKIP() << "cannot mask /proc";
  }
};

TEST_F(MaskedProc, LeavesASandboxWithoutProcAndWithItsLimits) {
  const auto report_of = [&](const std::string& solver, const std::string& options = "") {
    return run_masked(command_for(solver, options)).json();
  };
  EXPECT_EQ(report_of("test ! -e /proc && test ! -e path.* && " + save_best)["valid"], true);
  EXPECT_EQ(
      report_of("(setsid sh -c 'x=$(yes | head -c 30000000); sleep 60' &); sleep 60", "--memory-limit 8M")["outcome"],
      "out_of_memory");
  EXPECT_EQ(report_of("for i in $(seq 12); do (sleep 60 &); done; sleep 60", "--process-limit 8")["outcome"],
            "too_many_processes");
  EXPECT_TRUE(contains(report_of("cat /proc/self/maps")["reason"], "--security-opt systempaths=unconfined"));
  EXPECT_TRUE(contains(run_masked("seedjudge doctor --device cpu").out, "--security-opt systempaths=unconfined"));
}

TEST(Obstacles, AreNamedWithTheirRemedies) {
  const auto remedy_for = [](const std::string& complaint, const std::string& setup) {
    const Shell machine;
    machine.run("mkdir -p proc/sys/{kernel,user}; " + setup);
    return sandbox::obstacle_behind(complaint, machine / ".").remedy;
  };
  const std::string refusal = "bwrap: No permissions to create new namespace";
  const std::string restriction = " > proc/sys/kernel/apparmor_restrict_unprivileged_userns";

  EXPECT_TRUE(
      contains(remedy_for("bwrap: setting up uid map: Permission denied", "echo 1" + restriction), "apparmor_parser"));
  EXPECT_FALSE(
      contains(remedy_for("bwrap: setting up uid map: Permission denied", "echo 0" + restriction), "apparmor_parser"));
  EXPECT_TRUE(contains(remedy_for(refusal, "touch .dockerenv; echo 1" + restriction), "start it with: docker run"));
  EXPECT_TRUE(contains(remedy_for(refusal, "echo 0 > proc/sys/user/max_user_namespaces"), "user.max_user_namespaces="));
  EXPECT_TRUE(contains(remedy_for(refusal, "echo 0 > proc/sys/kernel/unprivileged_userns_clone"), "userns_clone=1"));
}

TEST(Obstacles, ReachTheErrorAndTheDoctor) {
  if (Shell{}.run("grep -qx 0 /proc/sys/kernel/apparmor_restrict_unprivileged_userns").status == 0)
    GTEST_SKIP() << "AppArmor is known to be no obstacle here";
  const Shell shell;
  shell.write("bwrap", "#!/bin/sh\necho 'bwrap: loopback: Failed RTM_NEWADDR: Operation not permitted' >&2; exit 1\n");
  const std::string program = "chmod +x bwrap; PATH=$PWD:$PATH seedjudge ";

  EXPECT_TRUE(fails(shell.run_json(program + "solve hypergraph --input path.hgr --track parts=2 --exec :"), 3,
                    because(ErrorCode::no_sandbox, "sudo apparmor_parser -r")));
  EXPECT_TRUE(contains(shell.run(program + "doctor --device cpu").out, "AppArmor restricts user namespaces"));
}

/// A fat binary as nvcc lays it out, with an image of each kind (1 for PTX, 2 for machine code) and capability.
std::string fat_binary(std::initializer_list<std::pair<std::uint32_t, std::uint32_t>> images) {
  std::vector<std::uint32_t> words{0xBA55ED50, 0x00100001, static_cast<std::uint32_t>(40 * images.size()), 0};
  for (const auto& [kind, capability] : images) words.insert(words.end(), {kind, 32, 8, 0, 0, 0, 0, capability, 0, 0});
  return {reinterpret_cast<const char*>(words.data()), words.size() * sizeof words[0]};
}

TEST(JitCache, IsNeededOnlyWithoutMachineCodeForTheGpu) {
  EXPECT_TRUE(sandbox::needs_jit("ELF" + fat_binary({{1, 75}}), 90));
  EXPECT_TRUE(sandbox::needs_jit(fat_binary({{2, 90}}) + fat_binary({{2, 75}, {1, 75}}), 90));
  EXPECT_FALSE(sandbox::needs_jit(fat_binary({{1, 80}, {2, 80}}), 86));
  EXPECT_FALSE(sandbox::needs_jit(fat_binary({{1, 90}}), 86));
  EXPECT_FALSE(sandbox::needs_jit(fat_binary({{1, 75}}).substr(0, 50), 90));
}

using Jit = Judging;

TEST_F(Jit, CacheComesFromOneRehearsalOnAnotherInstanceAndKeepsNothingLater) {
  ThreadPool pool{1};
  const AnyChallenge& challenge = find_challenge("hypergraph");
  const std::vector<std::filesystem::path> files{shell / "path.hgr"};
  const AnyInstance instance = challenge.load(Settings::parse("parts=2"), files, {pool});
  const Description description = challenge.describe(instance, {pool});
  // It stands in for the driver, which is why it needs no GPU.
  const SolverRequest solver{.command = concat(": ", shell.write("kernel.ptx", ".target sm_75\n").native(), R"(
      mkdir -p $CUDA_CACHE_PATH/a; cd $CUDA_CACHE_PATH; cat a/* >&2
      echo {parts} >> a/compiled; ln -s /etc/passwd a/link)")};

  const auto runner = make_runner(challenge, solver, Device::gpu);
  for (int round = 0; round < 2; ++round)
    EXPECT_EQ(runner->run({challenge, instance, description}, Seed{}, {pool, Device::gpu}, {}).stderr_tail, "64\n");
}

using GpuJit = Judging;

TEST_F(GpuJit, HasCompiledThePtxBeforeTheClockStarts) {
  SKIP_WITHOUT_GPU();
  shell.write("k.cu", "__global__ void k() {}\nint main() { k<<<1, 1>>>(); return cudaDeviceSynchronize(); }\n");
  if (shell.run("nvcc -arch=compute_75 k.cu -o k").status != 0) GTEST_SKIP() << "no nvcc";
  const std::string count = "$(find $CUDA_CACHE_PATH -type f | wc -l)";
  const std::string solver =
      concat("before=", count, "; ./k && test $before -gt 0 -a $before = ", count, " && ", save_best);

  EXPECT_EQ(shell.run("unset CUDA_VISIBLE_DEVICES; " + command_for(solver, "--device gpu")).json()["valid"], true);
}

}  // namespace
}  // namespace seedjudge::test
