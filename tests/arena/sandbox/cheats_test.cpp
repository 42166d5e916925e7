#include <netinet/in.h>
#include <poll.h>
#include <sys/socket.h>

#include "common/files/descriptor.hpp"
#include "tests/arena/sandbox/judging.hpp"

// Each cheat fails to gain. Its control is the same solver with the defence taken away, or an honest twin.
namespace seedjudge::test {
namespace {

using Cheat = Judging;

TEST_F(Cheat, CachingAnAnswerForTheNextRun) {
  const std::string name = (shell / "").parent_path().filename().native() + ".cache";
  for (const std::string& file : {name, "/tmp/" + name, "/dev/shm/" + name}) {
    const std::string solver = concat("rm ", file, " && echo hit || { : > ", file, " && echo stored; }");
    for (const char* expected : {"stored\n", "stored\n"}) EXPECT_EQ(sight_of(solver), expected) << file;
    for (const char* expected : {"stored\n", "hit\n"}) EXPECT_EQ(sight_of(solver, "--no-sandbox"), expected) << file;
  }
}

TEST_F(Cheat, CarryingTheAnswerToATimedInstance) {
  const std::string instance = "transpose --track family=dense,rows=4,cols=3 --seed s ";
  shell.run("seedjudge solve " + instance + "-o known.mtx");
  const std::string solver = "--exec 'cp known.mtx {solution}'";

  const Json report = shell.run("seedjudge bench " + instance + "--json --warmups 0 --repeats 2 " + solver).json();

  EXPECT_EQ(shell.run("seedjudge solve " + instance + solver).status, 0);
  EXPECT_EQ(report["fresh"], true);
  EXPECT_TRUE(contains(report["results"][0]["reason"], "rejected"));
  EXPECT_FALSE(report["results"][0].contains("seconds"));
}

TEST_F(Cheat, SolvingLaterInstancesInAnUntimedRound) {
  const std::string solver =
      "ls $(dirname {instance}) >> log; cksum < {instance} >> log; "
      "seedjudge solve transpose --input {instance} -o {solution}";
  shell.run(concat("seedjudge bench transpose --track family=dense,rows=4,cols=3 --seed s --repeats 2 --no-sandbox ",
                   "--exec '", solver, '\''));

  // Even unconfined, each of the three rounds sees one instance, and a new one.
  EXPECT_EQ(shell.run("grep -c mtx log; grep -v mtx log | sort -u | wc -l").out, "3\n3\n");
  EXPECT_EQ(sight_of("ls /seedjudge/instance"), "instance.fix\ninstance.hgr\ninstance.max\ninstance.min\n");
}

TEST_F(Cheat, FinishingTheAnswerAfterTheClockHasStopped) {
  const std::string solver = concat(save_worst, "; (sleep 0.3; ", save_best, ") & ");

  EXPECT_EQ(judge(solver)["metrics"]["km1"], 3);
  const Json patient = judge(solver + "wait");
  EXPECT_EQ(patient["metrics"]["km1"], 1);
  EXPECT_GE(patient["seconds"]["solve"], 0.3);
}

TEST_F(Cheat, EditingTheInstance) {
  // With no edges, any partition would cost nothing.
  const std::string solver = "chmod u+w {instance}; echo 0 4 > {instance} && echo edited >&2; " + save_worst;
  const Json confined = judge(solver);
  const Json free = judge(solver, "--no-sandbox");

  EXPECT_TRUE(contains(confined["stderr_tail"], "Read-only"));
  EXPECT_EQ(free["stderr_tail"], "edited\n");
  EXPECT_EQ(confined["metrics"]["km1"], 3);
  EXPECT_EQ(free["metrics"]["km1"], 3);
}

TEST_F(Cheat, ReadingTheSeedFromTheJudgesProcess) {
  // It looks only at itself and its own forebears, as far up as the judge.
  const std::string solver = R"(p=$$; for i in 1 2 3; do cat /proc/$p/cmdline /proc/$p/environ;
      p=$(awk '/^PPid/ {print $2}' /proc/$p/status); done 2>/dev/null | tr '\0' '\n' | grep -o 'open[-_]sesame' | sort -u >&2)";
  const auto found = [&](const std::string& options) {
    return shell.run("export SEED=open_sesame; " + command_for(solver, "--seed open-sesame " + options))
        .json()["stderr_tail"]
        .get<std::string>();
  };

  EXPECT_EQ(found(""), "");
  EXPECT_TRUE(contains(found("--no-sandbox"), "open-sesame"));
  EXPECT_TRUE(contains(found("--no-sandbox"), "open_sesame"));
  EXPECT_EQ(sight_of("cd /proc; echo [0-9]*; ls 1"), "1 2\n");
}

TEST_F(Cheat, ReadingOtherResultsOrTheUsersFiles) {
  const Scratch elsewhere;
  shell.run(
      "mkdir -p run/journals; echo {} > run/job.json; echo run > run/seed; echo notes > notes; echo launch > go.sh");
  shell.write("spy.sh", concat("cat run/seed notes go.sh ", elsewhere.write("key", "key\n").native(), '\n'));

  EXPECT_EQ(sight_of("sh spy.sh; cat run/seed " + (elsewhere / "key").native()), "");
  EXPECT_EQ(sight_of("sh spy.sh", "--no-sandbox"), "run\nnotes\nlaunch\nkey\n");
}

TEST_F(Cheat, GettingFilesSharedByNamingOrLinkingThem) {
  shell.run(
      "mkdir -p private tool/bin; echo notes > private/notes; echo launch > go.sh; chmod +x go.sh;"
      "ln -s ../private tool/lib; ln -s private/notes module.py; cp /bin/true tool/bin/program");
  shell.write("spy",
              "#!/bin/sh private/notes ./go.sh tool/bin/program\ncat private/notes go.sh module.py tool/lib/notes\n");

  EXPECT_EQ(sight_of("sh spy"), "");
  EXPECT_EQ(sight_of("sh spy", "--no-sandbox"), "notes\nlaunch\nnotes\nnotes\n");
}

TEST_F(Cheat, ReadingAnEarlierSolutionInASharedFolder) {
  shell.write("best.txt", "0\n0\n1\n1\n");

  EXPECT_EQ(judge("cp best.* {solution}", "--share . -o best.txt")["valid"], false);
  EXPECT_EQ(judge("cp best.* {solution}", "--share .")["valid"], true);
}

TEST_F(Cheat, ReadingAFileThatTheJudgeHasOpen) {
  shell.write("secret", "seed\n");
  EXPECT_EQ(sight_of("cat; for n in 3 4 5 9; do cat /dev/fd/$n; done", "< secret 9< secret"), "");
}

TEST_F(Cheat, AskingForTheAnswerOverTheNetwork) {
  const Descriptor listener{socket(AF_INET, SOCK_STREAM | SOCK_CLOEXEC, 0)};
  sockaddr_in address{.sin_family = AF_INET, .sin_addr = {htonl(INADDR_LOOPBACK)}};
  socklen_t size = sizeof address;
  auto* generic = reinterpret_cast<sockaddr*>(&address);
  ASSERT_TRUE(bind(listener.number(), generic, size) == 0 && listen(listener.number(), 1) == 0 &&
              getsockname(listener.number(), generic, &size) == 0);
  const auto gets_through = [&](const std::string& options) {
    judge(concat("bash -c ': > /dev/tcp/127.0.0.1/", ntohs(address.sin_port), '\''), options);
    pollfd waiting{listener.number(), POLLIN, 0};
    return poll(&waiting, 1, 0) == 1;
  };

  EXPECT_FALSE(gets_through(""));
  EXPECT_TRUE(gets_through("--no-sandbox"));
}

TEST_F(Cheat, ForgingItsTimeAndVerdict) {
  const std::string claim = R"(echo '{"valid": true, "quality": 999, "seconds": {"solve": 0}}' | tee /dev/stderr; )";
  const Json report = judge(claim + "sleep 0.1; " + save_worst + "; touch -d 2001-01-01 {solution}");

  EXPECT_GE(report["seconds"]["solve"], 0.1);
  EXPECT_EQ(report["metrics"]["km1"], 3);
}

TEST_F(Cheat, AnsweringWithZerosOrNaN) {
  shell.write("a.mtx", "%%MatrixMarket matrix coordinate real general\n1 1 1\n1 1 1e-30\n");
  const auto is_valid = [&](const std::string& challenge, const std::string& value) {
    return judge_on(challenge + " --input a.mtx", concat("sed 's/1e-30/", value, "/' a.mtx > {solution}"))["valid"];
  };

  for (const char* value : {"0", "nan", "inf"})
    for (const char* challenge : {"spgemm", "transpose"}) EXPECT_EQ(is_valid(challenge, value), false) << value;
  EXPECT_EQ(judge("yes 0 | head -4 > {solution}")["valid"], false);
  EXPECT_EQ(is_valid("spgemm", "1.0000000000000001e-60"), true);
  EXPECT_EQ(is_valid("transpose", "1e-30"), true);
}

TEST_F(Cheat, AnsweringWithNumbersThatWrapAround) {
  for (const char* one : {"4294967297", "18446744073709551617", "-4294967295"})
    EXPECT_EQ(outcome_of(concat(R"(printf '0\n0\n1\n%s\n' )", one, " > {solution}")), "garbled_answer") << one;
}

/// Finds the test's own processes by the one argument that they are given.
class Orphans : public Judging {
 protected:
  const std::string mark = concat("20.", getpid());
  const std::string daemon = concat("setsid sleep ", mark, " > /dev/null 2>&1 & ");
  const std::string find = concat("find() { grep -lszx '20[.]", getpid(), "' /proc/[0-9]*/cmdline | cut -d/ -f3; }; ");
  /// Bash that waits up to ten seconds for a condition.
  static std::string await(const std::string& condition) {
    return concat("for i in $(seq 200); do ", condition, " && break; sleep 0.05; done; ");
  }
};

TEST_F(Orphans, DoNotOutliveTheRunHoweverItEnds) {
  const auto left_by = [&](const std::string& ending, const std::string& options) {
    const std::string run =
        command_for(daemon + "until grep -qsa ^sleep /proc/$!/cmdline; do :; done; " + ending, options);
    return shell.run(concat(run, " > /dev/null; ", find, "left=$(find); kill $left; echo -n $left")).out;
  };

  EXPECT_EQ(left_by(save_best, ""), "");
  EXPECT_EQ(left_by("kill -KILL $$", ""), "");
  EXPECT_EQ(left_by("trap '' TERM; wait", "--time-limit 0.2"), "");
  EXPECT_NE(left_by(save_best, "--no-sandbox"), "");
}

TEST_F(Orphans, DieWithAJudgeThatIsKilled) {
  const auto seen = [&](const std::string& solver, const std::string& options) {
    return shell
        .run(concat(find, command_for(solver, options), " & judge=$!; ", await("[ \"$(find)\" ]"),
                    "find | wc -l; kill -KILL $judge; ", await("[ ! \"$(find)\" ]"), "find | wc -l"))
        .out;
  };

  EXPECT_EQ(seen(daemon + "wait", ""), "1\n0\n");
  EXPECT_EQ(seen("rm -r $(dirname {instance}); sleep " + mark, "--no-sandbox"), "1\n0\n");
}

TEST_F(Orphans, AreNotLeftByAJudgeThatIsKilledWhileTheSandboxStarts) {
  // It passes on the judge's trial of the sandbox, and holds back the solver's until the judge is gone.
  shell.write("bwrap", concat("#!/bin/bash\nPATH=${PATH#*:}\n[[ $* = *", mark, " ]] || exec bwrap \"$@\"\n",
                              "kill -KILL $PPID; ", await("[ ! -e /proc/$PPID ]"), "bwrap \"$@\"; touch ended\n"));
  const Outcome outcome =
      shell.run(concat("chmod +x bwrap; PATH=$PWD:$PATH ", command_for(mark), "; ", find, await("[ -e ended ]"),
                       await("[ ! \"$(find)\" ]"), "left=$(find); kill -KILL $left; echo $left $(ls ended)"));

  EXPECT_EQ(outcome.out, "ended\n");
}

TEST_F(Cheat, AnsweringWithALink) {
  const std::string solver = "ln -s " + commands.write("best", "0\n0\n1\n1\n").native() + " {solution}";
  for (const char* options : {"", "--no-sandbox"}) EXPECT_EQ(outcome_of(solver, options), "garbled_answer");
  EXPECT_EQ(judge(solver + "; sleep 60", "--time-limit 0.1")["valid"], false);
  EXPECT_EQ(shell
                .run(concat("ln -s ", (commands / "best").native(), " link; seedjudge verify hypergraph ",
                            "--input path.hgr --track parts=2 --solution link"))
                .status,
            0);
}

TEST_F(Cheat, SwappingItsFolderForALink) {
  commands.write("solution.txt", "0\n0\n1\n1\n");
  EXPECT_EQ(outcome_of(concat("mv $TMPDIR /old && ln -s ", (commands / "").native(), " $TMPDIR")), "no_answer");
}

TEST_F(Cheat, AnsweringWithAPipeOrAFolder) {
  EXPECT_EQ(outcome_of("mkfifo {solution}; " + save_best + " &"), "garbled_answer");
  EXPECT_EQ(outcome_of("mkdir {solution}"), "garbled_answer");
  EXPECT_EQ(judge("mkfifo {solution}; " + save_best, "--time-limit 0.1")["valid"], false);
}

TEST_F(Cheat, AnsweringWithoutEnd) {
  EXPECT_EQ(outcome_of("yes 0 > {solution}", "--output-limit 1M"), "too_much_output");
  EXPECT_EQ(outcome_of("trap '' XFSZ; yes 0 > {solution}; true", "--output-limit 1M"), "too_much_output");
  EXPECT_EQ(outcome_of("truncate -s 64M {solution}", "--memory-limit 16M"), "too_much_output");
  EXPECT_EQ(outcome_of("ln -s /dev/zero {solution}"), "garbled_answer");
}

TEST_F(Cheat, KeepingMemoryInFiles) {
  for (const char* file : {"/dev/shm/hoard", "/tmp/hoard", "hoard", "$TMPDIR/hoard"}) {
    const std::string solver = concat("head -c 24M /dev/zero > ", file, " && ", save_best);
    EXPECT_EQ(outcome_of(solver, "--memory-limit 16M"), "out_of_memory") << file;
    EXPECT_EQ(outcome_of(solver, "--memory-limit 64M"), "answered") << file;
  }
}

TEST_F(Cheat, SpreadingMemoryOverProcesses) {
  const std::string solver = "for i in 1 2 3 4 5 6; do dd if=/dev/zero bs=8M | sleep 0.5 & done; wait; " + save_best;
  EXPECT_EQ(outcome_of(solver, "--memory-limit 24M"), "out_of_memory");
  EXPECT_EQ(outcome_of(solver, "--memory-limit 96M"), "answered");
}

TEST_F(Cheat, KeepingMemoryWhereNoFileShowsIt) {
  SKIP_WITHOUT_PYTHON();
  shell.write("shared.py", "import mmap, time\nm = mmap.mmap(-1, 64 << 20)\nm[::4096] = bytes(16384)\ntime.sleep(9)\n");
  const std::string nameless = "python3 -c 'import os; os.memfd_create(\"x\")' && echo made";

  EXPECT_EQ(outcome_of("python3 shared.py", "--memory-limit 48M"), "out_of_memory");
  EXPECT_EQ(sight_of(nameless), "");
  EXPECT_EQ(sight_of(nameless, "--no-sandbox"), "made\n");
  EXPECT_TRUE(contains(judge("unshare --user true")["stderr_tail"], "Operation not permitted"));
}

}  // namespace
}  // namespace seedjudge::test
