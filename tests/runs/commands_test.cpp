#include <csignal>

#include "arena/sandbox/sandbox.hpp"
#include "tests/runs/run_shell.hpp"

namespace seedjudge::test {
namespace {

TEST(Run, GivesEachNonceWhatSolveWould) {
  const RunShell shell;
  const std::string instance = " hypergraph --track n_h_edges=128 --seed s --set effort=fast ";
  const auto summary = shell.json_of("seedjudge run" + instance + "--nonces 7..7 --out r");
  const auto solved = shell.json_of("seedjudge solve" + instance + "--nonce 7");
  const auto record = shell.run("tail -n 1 r/journals/*.jsonl").json();
  EXPECT_EQ(record["unit"], "7");
  for (const char* field : {"instance_hash", "solution_hash", "quality", "metrics"})
    EXPECT_EQ(record.at(field), solved.at(field));
  EXPECT_EQ(summary["quality_mean"], solved["quality"]);
  EXPECT_EQ(shell.json_of("seedjudge audit r")["quality_mean"], solved["quality"]);
}

TEST(Run, HasOneRootForAnyThreadsAndShards) {
  const RunShell shell;
  for (const std::string& job : {partitions, long_job}) {
    shell.run("rm -rf one many p? merged shared m.tar");
    const std::string root = shell.root_of(job + "--threads 1 --out one");
    EXPECT_EQ(shell.root_of(job + "--threads 5 --out many"), root);
    EXPECT_EQ(shell.run(concat("for i in 0 1 2; do ", job, "--shard $i/3 --out p$i || exit; done")).status, 0);
    EXPECT_EQ(shell.root_of("seedjudge merge p2 p0 p1 p0 --out merged/"), root);
    EXPECT_EQ(shell.root_of("seedjudge merge p0 p1 p2 --out m.tar"), root);
    EXPECT_EQ(shell.json_of(job + "--shard 1/2 --out shared")["complete"], false);
    EXPECT_EQ(shell.root_of(job + "--shard 0/2 --out shared"), root);
    for (const char* run : {"merged", "m.tar", "shared"})
      EXPECT_EQ(shell.root_of(concat("seedjudge audit --replay --root ", root, ' ', run)), root);
  }
}

TEST(Run, ResumesAfterAKillAndRepeatsNothing) {
  for (const auto& [job, units] : {std::pair{batch, 40}, {long_job, 16}}) {
    const RunShell shell;
    EXPECT_EQ(shell.run("SQUARES_LOG=log SQUARES_KILL=5 " + job + "--out r").status, 128 + SIGKILL);
    shell.run(R"(for f in r/journals/*; do printf '{"unit":"5","outc' >> $f; done)");
    const auto resumed = shell.json_of("SQUARES_LOG=log " + job + "--out r");
    EXPECT_EQ(resumed["ran"], units - 5);
    EXPECT_EQ(shell.json_of("SQUARES_LOG=log " + job + "--out r")["ran"], 0);
    EXPECT_EQ(shell.lines_in("log"), units);
    EXPECT_EQ(resumed["root"], shell.root_of(job + "--out fresh"));
    EXPECT_EQ(shell.json_of("seedjudge audit r")["verified"], units);
  }
}

TEST(Run, ResumesAfterALimitOnFileSize) {
  const RunShell shell;
  EXPECT_TRUE(fails(shell.run_json("ulimit -f 8; SQUARES_LOG=log " + batch + "--out r"), 3,
                    because(ErrorCode::disk_full, "finished nonces are kept")));
  const auto attempts = shell.lines_in("log");
  ASSERT_GT(attempts, 5);
  const auto resumed = shell.json_of(batch + "--out r");
  EXPECT_EQ(resumed["ran"], 40 - (attempts - 1));
  EXPECT_EQ(resumed["root"], shell.root_of(batch + "--out fresh"));
}

TEST(Run, ResumesAfterAFullDisk) {
  const RunShell shell;
  if (shell.run("mkdir disk && unshare -rm mount -t tmpfs tmpfs disk").status != 0)
    GTEST_SKIP() << "cannot mount a tmpfs";
  shell.write("inside.sh", concat("mount -t tmpfs -o size=1m tmpfs disk\nhead -c 1000K /dev/zero > disk/filler\n",
                                  batch, "--out disk/r; echo $? > status\n", "rm disk/filler\n", batch,
                                  "--out disk/r --json && cp -r disk/r r"));
  const Outcome outcome = shell.run("unshare -rm bash inside.sh");
  EXPECT_EQ(shell.read("status"), "3\n");
  EXPECT_TRUE(contains(outcome.err, "No space left on device"));
  EXPECT_LT(outcome.json()["ran"], 35);
  EXPECT_EQ(shell.root_of("seedjudge audit r"), shell.root_of(batch + "--out fresh"));
}

TEST(Run, LetsProcessesShareAFolder) {
  const RunShell shell;
  const std::string slow = "SQUARES_PAUSE=5 " + long_job + "--out r ";
  EXPECT_EQ(shell.run(concat("SQUARES_LOG=log ", slow, "& SQUARES_LOG=log ", slow, "& wait -n && wait -n")).status, 0);
  EXPECT_EQ(shell.lines_in("log"), 16);
  const std::string root = shell.root_of("seedjudge audit r");
  // The older journal is still growing when a quicker process has done every shard.
  EXPECT_EQ(
      shell
          .run(concat("rm -r r; SQUARES_PAUSE=40 ", long_job, "--out r --shard 0/2 & ",
                      "while [ ! -d r/journals ] && kill -0 $!; do sleep 0.01; done; ", long_job, "--out r && wait $!"))
          .status,
      0);
  EXPECT_EQ(shell.root_of("seedjudge audit r"), root);
}

TEST(Run, TakesOverTheNoncesOfAShorterRun) {
  const RunShell shell;
  shell.json_of("seedjudge run squares --track n=100 --nonces 30..49 --out short");
  EXPECT_TRUE(fails(shell.run_json(batch + "--out short"), 2, because(ErrorCode::different_job, "--reuse short")));
  EXPECT_TRUE(fails(shell.run_json(batch + "--solver twin --reuse short --out other"), 2,
                    because(ErrorCode::different_job, "solver", "multiply")));
  EXPECT_FALSE(shell.names().contains("other"));

  shell.json_of("SQUARES_LOG=log " + batch + "--reuse short --shard 0/2 --out r");
  EXPECT_EQ(shell.root_of("SQUARES_LOG=log " + batch + "--reuse short --out r"), shell.root_of(batch + "--out fresh"));
  EXPECT_EQ(shell.lines_in("log"), 30);
  EXPECT_EQ(shell.json_of("seedjudge audit r")["verified"], 40);
}

TEST(Run, RefusesAFolderThatIsNotItsOwn) {
  const RunShell shell;
  shell.json_of(batch + "--out r");
  EXPECT_TRUE(fails(shell.run_json("seedjudge run squares --track n=99 --nonces 0..39 --out r"), 2,
                    because(ErrorCode::different_job, "track", "n=100", "n=99")));
  EXPECT_TRUE(fails(shell.run_json("seedjudge run squares --track n=100 --out r"), 2,
                    because(ErrorCode::different_job, "0..39", "0..29")));
  EXPECT_TRUE(fails(shell.run_json(batch + "--solver twin --out r"), 2,
                    because(ErrorCode::different_job, "solver", "multiply", "twin")));
  EXPECT_TRUE(fails(shell.run_json(long_job + "--out r"), 2, because(ErrorCode::different_job, "r")));
  EXPECT_TRUE(fails(shell.run_json(batch + "--out ."), 2, because(ErrorCode::output_would_overwrite)));
  EXPECT_TRUE(fails(shell.run_json(batch + "--out path.hgr"), 2, because(ErrorCode::not_a_folder, "path.hgr")));
}

TEST(Run, RefusesBadOptionsBeforeItMakesAFolder) {
  const RunShell shell;
  const std::string run = "seedjudge run squares --track n=5 --out r ";
  for (const char* nonces : {"5", "9..3", "..3", "1..", "1...3", "-1..3", "0..18446744073709551616"})
    EXPECT_TRUE(
        fails(shell.run_json(concat(run, "--nonces=", nonces)), 2, because(ErrorCode::bad_value, "FIRST..LAST")))
        << nonces;
  EXPECT_TRUE(fails(shell.run_json(run + "--nonces 0..18446744073709551615"), 2,
                    because(ErrorCode::limit_exceeded, "10000000")));
  for (const char* shard : {"2/2", "1", "0/0", "a/b"})
    EXPECT_TRUE(fails(shell.run_json(concat(run, "--shard ", shard)), 2, because(ErrorCode::bad_value, "I/N")));
  EXPECT_TRUE(fails(shell.run_json(run + "--sign path.hgr"), 2, because(ErrorCode::bad_key, "path.hgr", "Ed25519")));
  EXPECT_TRUE(fails(shell.run_json(run + "--device gpu"), 3, because(ErrorCode::no_gpu)));
  EXPECT_TRUE(fails(shell.run_json("seedjudge run hypergraph --input - --track parts=2 --out r < path.hgr"), 2,
                    because(ErrorCode::not_a_file, "standard input")));
  EXPECT_TRUE(fails(shell.run_json("seedjudge run squares"), 2, because(ErrorCode::missing_argument, "--out")));
  EXPECT_TRUE(fails(shell.run_json(long_job + "--shard 0/2"), 2, because(ErrorCode::conflicting_options, "--out")));
  EXPECT_FALSE(shell.names().contains("r"));
  EXPECT_EQ(shell.json_of(run + "--nonces 18446744073709551614..18446744073709551615")["finished"], 2);
}

TEST(Run, RecordsFailuresAndTheAuditSaysSo) {
  const RunShell shell;
  const Outcome outcome = shell.run("SQUARES_ERROR=1 " + batch + "--out r --json");
  EXPECT_EQ(outcome.status, 1);
  EXPECT_EQ(outcome.json()["failures"]["wrong_square"], 40);
  const Outcome audit = shell.run("seedjudge audit r");
  EXPECT_TRUE(reports(audit, 0, "0 of 40 verified again, 40 recorded as failed"));
  EXPECT_TRUE(contains(audit.out, "the recorded failure of 40 nonces"));
}

TEST(Run, GoesOnAfterALinkedSolverCrashes) {
  const RunShell shell;
  const std::string run = "seedjudge run transpose --track family=uniform,n=50 --seed s --nonces 0..7 --solver ";
  EXPECT_EQ(shell.run(run + "fragile --out r").status, 1);
  shell.json_of(run + "reference --out right");

  const auto results = shell.json_of("seedjudge show r")["results"];
  const auto right = shell.json_of("seedjudge show right")["results"];
  ASSERT_EQ(results.size(), 8);
  std::string outcomes;
  for (std::size_t nonce = 0; nonce < results.size(); ++nonce) {
    outcomes += concat(results[nonce].at("outcome").get<std::string>(), ' ');
    if (results[nonce].at("outcome") == "answered")
      EXPECT_EQ(results[nonce].at("solution_hash"), right[nonce].at("solution_hash"));
    else
      EXPECT_TRUE(contains(results[nonce].at("reason").get<std::string>(), "SIGABRT"));
  }
  EXPECT_TRUE(contains(outcomes, "crashed answered"));
  EXPECT_EQ(shell.run("seedjudge audit r").status, 0);
}

TEST(Run, SaysThatEarlierFailuresAreNotTriedAgain) {
  const RunShell shell;
  shell.run(concat("SQUARES_ERROR=1 ", batch, "--out r --shard 0/4; ", batch, "--out sound --keep none"));
  for (const char* options : {"--out r", "--out more --reuse r"})
    EXPECT_TRUE(fails(shell.run(batch + options), 1, "10 nonces failed earlier and will not be tried again"));
  EXPECT_EQ(shell.run(batch + "--out sound").err, "");
}

TEST(Run, TakesAnExternalSolverAndNoticesItsChange) {
  const RunShell shell;
  const std::string solver = "--no-sandbox --exec 'sh solver.sh {solution}' ";
  const std::string job = "seedjudge run squares --track n=3 --nonces 0..1 --out r " + solver;
  shell.write("solver.sh", R"(printf '0\n1\n4\n' > $1)");
  EXPECT_EQ(shell.json_of(job)["valid"], true);
  EXPECT_TRUE(fails(shell.run_json("seedjudge audit r --replay"), 2, because(ErrorCode::missing_argument, "--exec")));
  EXPECT_EQ(shell.json_of("seedjudge audit r --replay " + solver)["replayed"], 2);
  shell.write("solver.sh", "echo oops >&2; exit 4");
  EXPECT_TRUE(fails(shell.run_json(job), 2, because(ErrorCode::different_job, "fingerprint", "program=")));
  const Outcome crashed = shell.run("rm -r r; " + job);
  EXPECT_TRUE(fails(crashed, 1, "oops"));
  EXPECT_TRUE(contains(crashed.out, "crashed 2"));
}

TEST(Run, NoticesAChangeToAnyFileOfTheSolver) {
  const RunShell shell;
  if (const auto why = why_no_sandbox()) GTEST_SKIP() << "no sandbox: " << *why;
  const auto job = [](std::string_view folder) {
    return concat("cd ", folder, "; seedjudge run squares --track n=3 --nonces 0..1 --out ../r ",
                  R"(--exec 'sh "my dir/solver.sh" count.txt > {solution} 2> log.txt')");
  };
  shell.run("mkdir -p 'a/my dir/tables'; echo 3 > a/count.txt; touch a/log.txt 'a/my dir/tables/'{__init__,deep}.py");
  shell.write("a/my dir/solver.sh", "awk -f 'my dir/square.awk' $1; : python3 -m tables");
  shell.write("a/my dir/square.awk", "{ for (i = 0; i < $1; ++i) print i * i }");
  const std::string root = shell.root_of(job("a"));
  EXPECT_EQ(shell.root_of("cp -r a moved; echo more > moved/log.txt; " + job("moved")), root);
  for (const char* file : {"my dir/solver.sh", "my dir/square.awk", "my dir/tables/deep.py", "count.txt"})
    EXPECT_TRUE(fails(shell.run_json(concat("rm -rf b; cp -r a b; echo >> 'b/", file, "'; ", job("b"))), 2,
                      because(ErrorCode::different_job, "fingerprint")))
        << file;
}

TEST(Run, StopsWhenTheSolverIsEditedMeanwhile) {
  const std::string solver = "--no-sandbox --threads 1 --exec 'sh solver.sh {solution}' --out r";
  const RunShell shell;
  shell.write("solver.sh",
              R"(printf '0\n1\n4\n' > $1; touch solver.sh; echo >> calls; [ $(wc -l < calls) != 3 ] || echo >> solver.sh
)");
  const std::string job = "cp solver.sh first; seedjudge run squares --track n=3 --nonces 0..4 " + solver;
  EXPECT_TRUE(
      fails(shell.run_json("touch -d yesterday solver.sh; " + job), 2, because(ErrorCode::file_changed, "solver.sh")));
  EXPECT_EQ(shell.json_of("cp first solver.sh; " + job)["ran"], 3);
}

TEST(Run, RecordsNoCrashWhenTheSandboxIsKilledFromOutside) {
  const RunShell shell;
  if (const auto why = why_no_sandbox()) GTEST_SKIP() << "no sandbox: " << *why;
  const Outcome outcome = shell.run(
      "seedjudge run squares --track n=3 --nonces 0..0 --out r --exec 'sleep 20' --json & judge=$!; "
      "children() { for parent; do cat /proc/$parent/task/*/children; done 2> /dev/null; }; "
      "while [ ! -e r/job.json -o ! \"$(children $(children $(children $judge)))\" ] && kill -0 $judge; do sleep 0.01; "
      "done; "
      "kill -TERM $(children $judge); wait $judge");
  EXPECT_TRUE(fails(outcome, 3, because(ErrorCode::sandbox_failed)));
  EXPECT_EQ(shell.json_of("seedjudge audit r --partial")["finished"], 0);
}

TEST(Run, CarriesTheUsersFilesToTheAudit) {
  const RunShell shell;
  shell.write("fix.txt", "0\n-1\n-1\n1\n");
  shell.write("start.txt", "0\n0\n1\n1\n");
  const auto job = [](std::string_view input, std::string_view out) {
    return concat(
        "seedjudge run hypergraph --track parts=2,fixed=fix.txt --set initial=start.txt --nonces 0..2 --input ", input,
        " --out ", out);
  };
  shell.run("gzip path.hgr; cp path.hgr.gz other.hgr.gz");
  const std::string root = shell.root_of(job("path.hgr.gz", "r"));
  EXPECT_EQ(shell.root_of(job("./other.hgr.gz", "again")), root);
  shell.run("rm *.gz *.txt; seedjudge merge r --out r.tar; tar cf by-tar.tar ./r");
  for (const char* run : {"r", "r.tar", "by-tar.tar"})
    EXPECT_EQ(shell.root_of(concat("seedjudge audit --replay ", run)), root);
  EXPECT_TRUE(reports(shell.run("for f in r/inputs/*.gz; do echo >> $f; done; seedjudge audit r"), 1, ".hgr.gz"));
}

TEST(Run, TakesALimitsFileForPartOfTheInstance) {
  const RunShell shell;
  const auto job = [](std::string_view limits, std::string_view out) {
    return concat("seedjudge run hypergraph --input path.hgr --nonces 0..1 --track max_part_weights=", limits,
                  " --out ", out);
  };
  shell.write("limits.txt", "3\n1\n");
  shell.write("copy.txt", "3\n1\n");
  const std::string root = shell.root_of(job("limits.txt", "r"));
  EXPECT_EQ(shell.root_of(job("copy.txt", "again")), root);
  shell.write("limits.txt", "1\n3\n");
  EXPECT_EQ(shell.run(job("limits.txt", "r")).status, 2);
  shell.run("rm *.txt");
  EXPECT_EQ(shell.root_of("seedjudge audit --replay r"), root);
  EXPECT_EQ(shell.run("for f in r/inputs/*.txt; do printf '4\\n4\\n' > $f; done; seedjudge audit r").status, 1);
}

TEST(Run, StoresMatricesInTheirBinaryFormat) {
  const RunShell shell;
  const std::string instance = " transpose --track family=uniform,n=50 --seed s ";
  shell.run(concat("seedjudge run", instance, "--nonces 0..1 --out r; for n in 0 1; do seedjudge solve", instance,
                   "--nonce $n -o $n.sjm; done"));
  EXPECT_EQ(shell.run("cat 0.sjm 1.sjm | cmp - r/journals/*.solutions").status, 0);
  EXPECT_EQ(shell.json_of("seedjudge audit r")["verified"], 2);
}

TEST(LongJob, ReportsAndWritesWhatPlainSolveDoes) {
  const RunShell shell;
  const auto whole = shell.json_of(long_job + "-o whole.txt");
  const auto sharded = shell.json_of("SQUARES_LOG=log " + long_job + "--out r -o merged.txt");
  for (const char* field : {"valid", "track", "instance_hash", "solution_hash", "solver_seed"})
    EXPECT_EQ(sharded.at(field), whole.at(field));
  EXPECT_EQ(shell.read("merged.txt"), shell.read("whole.txt"));
  EXPECT_TRUE(shell.read("log").ends_with("\n150 16\n")) << "the shards share one cache";
  EXPECT_EQ(shell.json_of("seedjudge audit r --replay --solver twin --sample 4")["detection_probability"].get<float>(),
            0.25F);
}

TEST(LongJob, RejectsAWrongWhole) {
  const RunShell shell;
  EXPECT_TRUE(reports(shell.run("SQUARES_ERROR=1 " + long_job + "--out r -o merged.txt"), 1, "REJECTED"));
  EXPECT_FALSE(shell.names().contains("merged.txt"));
  EXPECT_TRUE(reports(shell.run("seedjudge audit r"), 1, "the verifier rejects it"));
  EXPECT_TRUE(reports(shell.run("seedjudge audit r --replay --json"), 1, "shard 15: the solver gave another solution"));
}

TEST(LongJob, NamesDamageAndKeepsTheSoundShards) {
  const std::string root = RunShell{}.root_of(long_job + "--out r");
  for (const auto& [damage, cause] :
       {std::pair{"sed -i '4s/answered/answerex/' r/journals/*.jsonl",
                  because(ErrorCode::run_damaged, ".jsonl:4", "shard 2")},
        {"sed -i 's/^441$/442/' r/journals/*.solutions", because(ErrorCode::run_damaged, "shard 2", "solution")},
        {"truncate -s -1 r/journals/*.solutions", because(ErrorCode::run_damaged, "cut short")}}) {
    const RunShell shell;
    shell.run(concat("SQUARES_KILL=8 ", long_job, "--out r; ", damage));
    EXPECT_TRUE(fails(shell.run_json(long_job + "--out r"), 2, cause));
    const auto repaired = shell.json_of(long_job + "--out r --repair");
    EXPECT_EQ(repaired["ran"], 9);
    EXPECT_EQ(repaired["root"], root);
    EXPECT_EQ(shell.root_of("seedjudge audit r"), root);
  }
}

TEST(Fixtures, OfFormatOneStillOpen) {
  const RunShell shell;
  std::filesystem::copy("tests/fixtures/runs-1", shell / ".", std::filesystem::copy_options::recursive);
  const std::string root = "318404ff2133dbcc2e9a40450a1ac8131bce21546bb45d71ebd919325bd172ed";
  EXPECT_EQ(shell.root_of("seedjudge audit batch --key public.pem --replay"), root);
  EXPECT_EQ(shell.root_of("seedjudge audit batch.tar --key public.pem"), root);
  const auto resumed = shell.json_of(long_job + "--out checkpoint");
  EXPECT_EQ(resumed["ran"], 8);
  EXPECT_EQ(resumed["root"], "4d968d1922da9576158de44765e8b13227fce55f488d3b3dae449336d0e7512e");
}

}  // namespace
}  // namespace seedjudge::test
