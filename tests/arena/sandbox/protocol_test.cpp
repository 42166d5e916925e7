#include "arena/runner.hpp"
#include "challenges/registry.hpp"
#include "common/files/temporary_folder.hpp"
#include "tests/arena/sandbox/judging.hpp"
#include "tests/support/sanitizers.hpp"
#include "tests/support/support.hpp"

namespace seedjudge::test {
namespace {

using External = Judging;

TEST_F(External, IsVerifiedLikeAnyOtherSolver) {
  const Outcome outcome = shell.run(command_for(save_best, "-o best.txt"));

  EXPECT_EQ(outcome.status, 0);
  EXPECT_EQ(outcome.json()["metrics"]["km1"], 1);
  EXPECT_EQ(outcome.json()["outcome"], "answered");
  EXPECT_EQ(outcome.json()["sandboxed"], true);
  EXPECT_EQ(shell.read("best.txt"), "0\n0\n1\n1\n");
}

TEST_F(External, LearnsTheParametersFromPlaceholdersAndVariables) {
  shell.write("path.fix", "1\n-1\n-1\n0\n");
  const Json report = judge(
      "echo {objective} {parts} {epsilon} {max_part_weight} {time_limit} $SEEDJUDGE_NODES {seed} {other} "
      "$(cat {instance} {fixed}) >&2",
      "--input path.fix --time-limit 90");

  EXPECT_EQ(report["stderr_tail"], concat("km1 2 0.03 2 90 4 ", report["solver_seed"].get<std::string>(),
                                          " {other} 3 4 1 2 2 3 3 4 1 -1 -1 0\n"));
}

TEST_F(External, GetsTheLimitsOfEachPart) {
  shell.write("kinds.hgr", "1 2 10\n1 2\n4 50\n6 50\n");
  const Json report = judge_on("hypergraph --input kinds.hgr --track parts=2,ubfactor=10",
                               "echo $(cat {instance} {min_part_weights} {max_part_weights}) >&2");
  EXPECT_EQ(report["stderr_tail"], "1 2 10 1 2 4 50 6 50 4 40 4 40 6 60 6 60\n");
}

TEST_F(External, CanLookUpItsOwnUserAndNoOther) {
  EXPECT_EQ(judge("whoami >&2; wc -l < /etc/passwd >&2")["stderr_tail"], "nobody\n1\n");
}

TEST_F(External, GetsPathsThatAreSafeWithinAnyQuotes) {
  const std::string solver =
      R"(test -f {instance} -a -f "{instance}" -a -f '{instance}' && sh './my "so" lver' {solution})";
  const std::string setup = R"(mkdir -p "it's a \$dir" && cd "it's a \$dir" && cp ../path.hgr . && export TMPDIR=$PWD
                               echo 'printf "0\n0\n1\n1\n" > $1' > 'my "so" lver'; )";
  for (const char* options : {"", "--no-sandbox"})
    EXPECT_EQ(shell.run(setup + command_for(solver, options)).json()["valid"], true) << options;
}

TEST_F(External, GetsBothFactorsAsTextOrInOneBinaryFile) {
  const std::string two_factors = "spgemm --track family=dense,rows=3,cols=2,inner=4 --seed s";
  // LeakSanitizer needs ptrace, which the sandbox denies.
  const std::string solver = "ASAN_OPTIONS=detect_leaks=0 seedjudge solve spgemm -o {solution} --input {instance} ";

  EXPECT_EQ(judge_on(two_factors, solver + "--input {instance_b}")["valid"], true);
  EXPECT_EQ(judge_on(two_factors, "head -c 2 {instance} | grep -v % && " + solver, "--binary")["valid"], true);
}

TEST_F(External, FindsItsOwnModulesAndVirtualEnvironment) {
  SKIP_WITHOUT_PYTHON();
  shell.write("solver.py", "import sys, beside, installed\nopen(sys.argv[1], 'w').write(beside.a + installed.b)\n");
  shell.write("beside.py", "a = '0\\n0\\n'\n");
  if (shell.run("python3 -m venv --without-pip env").status != 0) GTEST_SKIP() << "no venv module";
  shell.run(R"(echo "b = '1\n1\n'" > $(echo env/lib/*/site-packages)/installed.py)");

  EXPECT_EQ(judge("env/bin/python solver.py {solution}")["valid"], true);
  EXPECT_EQ(shell.run(". env/bin/activate; " + command_for("python3 -m solver {solution}")).json()["valid"], true);
  EXPECT_TRUE(contains(judge("python3 solver.py {solution}")["stderr_tail"], "No module named 'installed'"));
}

TEST_F(External, FromThePythonExampleLeavesNoPartEmpty) {
  SKIP_WITHOUT_PYTHON();
  shell.run("seedjudge new solver hypergraph mine --language python");
  // All four nodes would fit in one part, and cut nothing there.
  const Json report = judge_on("hypergraph --input path.hgr --track parts=3,max_part_weight=4",
                               "python3 mine/hypergraph.py {instance} {solution}");
  EXPECT_EQ(report["valid"], true) << report;
}

TEST_F(External, ReadsFurtherFilesOnlyIfTheyAreShared) {
  shell.run("mkdir tables && echo 42 > tables/t");

  EXPECT_TRUE(contains(judge("cd tables && cat *")["reason"], "add --share PATH"));
  EXPECT_EQ(sight_of("cd tables; cat t; echo 0 > t || echo refused", "--share tables"), "42\nrefused\n");
  EXPECT_TRUE(
      fails(shell.run_json(command_for(":", "--share absent")), 2, because(ErrorCode::file_not_found, "absent")));
  EXPECT_TRUE(fails(shell.run_json(command_for(":", "--share /proc")), 2, because(ErrorCode::bad_value, "/proc")));
}

TEST_F(External, IsToldToShareAModuleThatItsRuntimeMisses) {
  const auto reason_after = [&](const std::string& complaint) {
    return judge(concat("echo \"", complaint, "\" >&2; exit 1")).at("reason").get<std::string>();
  };
  for (const char* complaint : {"Error: Could not find or load main class Solver",
                                "Error: Cannot find module './lib/moves'", "Can't locate Moves.pm in @INC"})
    EXPECT_TRUE(contains(reason_after(complaint), "add --share PATH"));
  EXPECT_FALSE(contains(reason_after("division by zero"), "--share"));
}

TEST_F(External, HasAnOutcomeForEachWayOfFailing) {
  const std::vector<std::array<std::string, 4>> cases{
      {save_best + "; exit 7", "", "crashed", "exit status 7"},
      {"kill -SEGV $$", "", "crashed", "SIGSEGV"},
      {"sleep 60", "--time-limit 0.05", "timed_out", "no whole solution"},
      {"x=$(yes | head -c 30000000); sleep 60", "--memory-limit 8M", "out_of_memory", "8388608 bytes"},
      {"for i in $(seq 12); do sleep 60 & done; wait", "--process-limit 8", "too_many_processes", "8 processes"},
      {"yes", "--output-limit 1M", "too_much_output", "1048576 bytes"},
      {": {solution}", "", "no_answer", "without writing"},
      {"echo 0", "", "no_answer", "standard output is not taken"},
      {"echo zero > {solution}", "", "garbled_answer", "{solution}, line 1"}};
  for (const auto& [solver, options, outcome, reason] : cases)
    for (const char* isolation : {"", " --no-sandbox"}) {
      const Outcome result = shell.run(command_for("echo last words >&2; " + solver, options + isolation));
      EXPECT_EQ(result.status, 1) << solver << isolation;
      EXPECT_EQ(result.json()["outcome"], outcome) << isolation;
      EXPECT_EQ(result.json()["code"], outcome);
      EXPECT_TRUE(contains(result.json()["reason"], reason));
      EXPECT_TRUE(contains(result.json()["stderr_tail"], "last words"));
    }
}

TEST_F(External, ShowsOnlyTheEndOfItsStandardErrorAndNoControlCharacters) {
  const std::string tail = sight_of(R"(seq 100000; printf '\033[2J\302\233end')");
  EXPECT_EQ(tail.size(), 2000U);
  EXPECT_TRUE(tail.ends_with("100000\n?[2J??end"));
}

TEST_F(External, HasTheEndOfItsStandardOutputShownByEveryCommand) {
  const std::string job = " hypergraph --input path.hgr --track parts=2 --exec 'seq 9999; echo no\\ preset; exit 1' ";
  for (const std::string& command :
       {"solve" + job, "solve" + job + "--json", "solve" + job + "--out j", "run" + job + "--nonces 0..0 --out r"})
    EXPECT_TRUE(contains(shell.run("seedjudge " + command + " 2>&1").out, "no preset")) << command;
  EXPECT_TRUE(contains(shell.run("seedjudge bench" + job + "--solver greedy").out, "| no preset"));
  EXPECT_EQ(judge("seq 9999")["stdout_tail"].get<std::string>().size(), 2000U);
}

TEST_F(External, FindsItselfAsLocalhostAndByItsHostName) {
  EXPECT_EQ(sight_of("getent hosts 127.0.0.1 > /dev/null && for name in localhost $(uname -n); do getent ahosts $name "
                     "| grep -c ^127.0.0.1.*STREAM; done"),
            "1\n1\n");
}

TEST_F(External, IsToldWhatAnEditorOnWindowsDidToIt) {
  const auto reason_for = [&](const std::string& script, const std::string& command = "./s {solution}") {
    shell.write("s", script);
    shell.run("chmod +x s");
    return judge(command).at("reason").get<std::string>();
  };
  EXPECT_TRUE(contains(reason_for("#!/bin/sh\r\n"), "s has Windows line ends"));
  EXPECT_TRUE(contains(reason_for("#!/usr/bin/env perl\r\n"), "s has Windows line ends"));
  EXPECT_TRUE(contains(reason_for("#!/bin/sh\r\necho 0 > $1\r\n", "sh s {solution}"), "s has Windows line ends"));
  EXPECT_TRUE(contains(reason_for("\xEF\xBB\xBF#!/usr/bin/perl\n"), "s has a byte order mark"));
  EXPECT_FALSE(contains(reason_for("#!/usr/bin/perl\r\ndie;\r\n", "perl s; exit 1"), "line ends"));
}

TEST_F(External, InJavaGetsAHeapThatFitsTheMemoryLimit) {
  if (shell.run("java -version").status != 0) GTEST_SKIP() << "no Java";
  const auto heap_with = [&](const std::string& options) {
    return sight_of("java " + options + " -XX:+PrintFlagsFinal -version | awk '$2 == \"MaxHeapSize\" { print $4 }'",
                    "--memory-limit 400M");
  };
  EXPECT_NEAR(std::stod(heap_with("")), 280 << 20, 4 << 20);
  EXPECT_EQ(heap_with("-Xmx64m"), "67108864\n");
  EXPECT_TRUE(contains(judge(": java; x=$(yes | head -c 30000000); sleep 60", "--memory-limit 8M")["reason"], "-Xmx"));
}

TEST_F(External, IsJudgedAtATimeOutOnTheLastSolutionSavedWhole) {
  const std::string unclosed = R"(exec 3> {solution}; printf '0\n1\n0\n1\n' >&3; sleep 60)";
  const auto km1_after = [&](const std::string& solver) {
    const Json report = judge(solver, "--time-limit 0.8");
    EXPECT_EQ(report["outcome"], "timed_out");
    EXPECT_EQ(report["time_limited"], true);
    return report["metrics"].value("km1", -1);
  };

  EXPECT_EQ(km1_after(save_worst + "; " + save_best + ".new; mv {solution}.new {solution}; sleep 60"), 1);
  EXPECT_EQ(km1_after(save_best + "; sleep 0.3; " + unclosed), 1);
  EXPECT_EQ(km1_after(save_best + "; sleep 0.3; echo 0 > {solution}; sleep 60"), 1);
  EXPECT_EQ(km1_after(unclosed), -1);
}

TEST_F(External, IsNotChargedTwiceForPagesThatItsProcessesShare) {
  const std::string solver = "x=$(yes | head -c 4000000); for i in $(seq 20); do (sleep 0.2; :) & done; wait; ";
  EXPECT_EQ(outcome_of(solver + save_best, "--memory-limit 40M"), "answered");
}

TEST_F(External, HasItsInstanceRemovedByTheNextJudgeIfItsOwnIsKilled) {
  const std::string next_judge = command_for(":") + " > /dev/null; ls $(cat where) | wc -l; ";
  const Outcome outcome = shell.run(
      "seedjudge solve hypergraph --input path.hgr --track parts=2 --no-sandbox "
      "--exec 'echo {instance} > where; sleep 20' & judge=$!; "
      "while [ ! -s where ] && kill -0 $judge; do sleep 0.01; done; " +
      next_judge + "kill -KILL $judge; wait; " + next_judge);
  if (!shell.read("where").starts_with("/dev/shm/")) GTEST_SKIP() << "no /dev/shm";

  EXPECT_EQ(outcome.out, "1\n0\n");
}

TEST(SweptFolders, SpareOtherTemporaryFolders) {
  const Scratch scratch;
  const TemporaryFolder other{scratch / "."};
  remove_abandoned_folders(scratch / ".");
  EXPECT_TRUE(exists(other.path()));
}

TEST_F(External, RunsOnSeveralThreadsAtOnce) {
  ThreadPool pool{1};
  const Context context{pool};
  const AnyChallenge& challenge = find_challenge("hypergraph");
  const std::vector<std::filesystem::path> files{shell / "path.hgr"};
  const AnyInstance instance = challenge.load(Settings::parse("parts=2"), files, context);
  const Description description = challenge.describe(instance, context);
  const auto runner = make_runner(challenge, {.command = "echo {seed} >&2; " + save_best}, Device::cpu);
  std::vector<SolverRun> attempts(8);

  ThreadPool{8}.run(attempts.size(), [&](std::size_t i) {
    attempts[i] = runner->run({challenge, instance, description}, Seed{}.with_nonce(i), context, {});
  });

  for (std::size_t i = 0; i < attempts.size(); ++i) {
    EXPECT_TRUE(attempts[i].solution) << attempts[i].failure;
    EXPECT_EQ(attempts[i].stderr_tail, Seed{}.with_nonce(i).hex() + '\n');
  }
}

using GpuExternal = Judging;

TEST_F(GpuExternal, WorksUnderAMemoryLimitAndOnlyIfOffered) {
  SKIP_WITHOUT_GPU();
  const std::string solver = "seedjudge solve hypergraph --input {instance} --track parts=2 --device gpu -o {solution}";
  const auto report_on = [&](const std::string& device) {
    return shell.run("unset CUDA_VISIBLE_DEVICES; " + command_for(solver, "--memory-limit 1G --device " + device))
        .json();
  };

  EXPECT_EQ(report_on("gpu")["valid"], true);
  EXPECT_TRUE(contains(report_on("cpu")["stderr_tail"], "none can be used"));
}

TEST(NoSandbox, IsSaidAndNeedsAFlag) {
  const Shell shell;
  const std::string solve = concat("PATH= '" SEEDJUDGE_PROGRAM "' solve hypergraph --input path.hgr --track parts=2 ",
                                   "--exec \"", save_best, '"');

  EXPECT_TRUE(fails(shell.run(solve + " --json"), 3, because(ErrorCode::no_sandbox, "bwrap")));
  EXPECT_TRUE(fails(shell.run(solve + " --json"), 3, because(ErrorCode::no_sandbox, "--no-sandbox")));
  EXPECT_TRUE(contains(shell.run(solve + " --no-sandbox").out, "VALID"));
}

TEST(SolverOptions, RefuseWhatMakesNoSense) {
  const Shell shell;
  const std::string solve = "seedjudge solve hypergraph --input path.hgr --track parts=2 ";

  EXPECT_TRUE(fails(shell.run_json(solve + "--exec : --solver greedy"), 2,
                    because(ErrorCode::conflicting_options, "--solver", "--exec")));
  EXPECT_TRUE(
      fails(shell.run_json(solve + "--exec : --set effort=fast"), 2, because(ErrorCode::conflicting_options, "--set")));
  EXPECT_TRUE(fails(shell.run_json(solve + "--exec ' '"), 2, because(ErrorCode::missing_argument, "--exec")));
  for (const char* size : {"0", "G", "nan", "-1G", "4X", "2000T"})
    EXPECT_TRUE(
        fails(shell.run_json(solve + "--memory-limit=" + size), 2, because(ErrorCode::bad_value, "--memory-limit")))
        << size;
}

TEST(BuiltIn, CannotAllocatePastAMemoryLimit) {
  SKIP_UNDER_SANITIZERS(memory_cap);
  const Shell shell;
  const std::string solve = "seedjudge solve transpose --track family=dense,rows=2000,cols=2000 --seed s --json ";

  EXPECT_EQ(shell.run(solve + "--memory-limit 1M").json()["outcome"], "out_of_memory");
  EXPECT_EQ(shell.run(solve + "--memory-limit 0.25GiB").json()["valid"], true);
}

}  // namespace
}  // namespace seedjudge::test
