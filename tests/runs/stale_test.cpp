#include "arena/sandbox/sandbox.hpp"
#include "tests/runs/run_shell.hpp"

namespace seedjudge::test {
namespace {

const std::string own_program = "PATH='" OTHER_BUILD_FOLDER "' ";
const std::string small_batch = "seedjudge run squares --track n=3 --nonces 0..1 ";
const std::string tig_batch =
    R"(seedjudge tig run '{"player_id":"","block_id":"","algorithm_id":"","challenge_id":"c005",)"
    R"("track_id":"n_h_edges=128"}' r --nonces 0..0 )";

/// Makes `forged`: the run `honest` without its seal, with higher qualities and the checks to match.
void forge_qualities(const RunShell& shell) {
  shell.json_of(partitions + "--out honest");
  shell.run(R"(cp -r honest forged; rm forged/receipt.json; journal=$(echo forged/journals/*.jsonl)
    sed -E 's/"quality":-?[0-9]+/"quality":900000/; s/,"check".*//' honest/journals/*.jsonl | while read -r line; do
      printf '%s,"check":"%s"}\n' "$line" $(printf %s "$line" | sha256sum | cut -c 1-16)
    done > $journal)");
}

TEST(Version, CoversSharedFoldersAndLimits) {
  const RunShell shell;
  if (const auto why = why_no_sandbox()) GTEST_SKIP() << "no sandbox: " << *why;
  shell.run(R"(mkdir -p build/deep; printf '0\n1\n4\n' > build/deep/answer)");
  const std::string solver = "--exec 'cat build/*/answer > {solution}' --share build ";
  shell.run(concat(small_batch, solver, "--out r; ", tig_batch, solver, "--out t"));
  EXPECT_EQ(shell.json_of("touch build/deep/answer; " + small_batch + solver + "--out r")["ran"], 0);
  const auto expect_refusals = [&](std::string_view options) {
    EXPECT_TRUE(fails(shell.run_json(concat(small_batch, solver, options, " --out r")), 2,
                      because(ErrorCode::different_job, "r")));
    EXPECT_TRUE(fails(shell.run_json(concat(small_batch, solver, options, " --reuse r --out new")), 2,
                      because(ErrorCode::different_job, "r")));
    EXPECT_TRUE(fails(shell.run_json(concat(tig_batch, solver, options, " --out t")), 2,
                      because(ErrorCode::different_job, "solver_version")));
  };
  for (const char* option : {"--memory-limit 1G", "--process-limit 7", "--output-limit 1M"}) expect_refusals(option);
  EXPECT_TRUE(fails(shell.run_json(small_batch + solver + "--no-sandbox --out r"), 2,
                    because(ErrorCode::different_build, "inside the sandbox")));
  shell.run("echo >> build/deep/answer");
  expect_refusals("");
}

TEST(Version, CoversWhatAWrapperCallsWithoutASandbox) {
  for (const char* call : {"tools/build/solver", R"sh("$(dirname "$0")/build/solver")sh", "$PWD/tools/build/solver"}) {
    const RunShell shell;
    shell.run("mkdir -p tools/build; echo 'echo 0; echo 1; echo 4' > tools/build/solver; chmod +x tools/build/solver");
    shell.write("tools/run.sh", concat(call, " > $1\n"));
    const std::string job = small_batch + "--no-sandbox --exec 'sh tools/run.sh {solution}' --out r";
    shell.json_of(job);
    EXPECT_EQ(shell.json_of(job)["ran"], 0);
    EXPECT_TRUE(fails(shell.run_json("echo >> tools/build/solver; " + job), 2,
                      because(ErrorCode::different_job, "fingerprint")))
        << call;
  }
}

TEST(Version, CoversAProgramInAnEnteredFolderOrOnTheSearchPath) {
  for (const char* command : {"cd tools && ./solver > {solution}", "sh wrapper.sh > {solution}"}) {
    const RunShell shell;
    shell.run("mkdir tools; echo 'echo 0; echo 1; echo 4' > tools/solver; chmod +x tools/solver");
    shell.write("wrapper.sh", "solver\n");
    const std::string job =
        concat("PATH=$PWD/tools:$PATH ", small_batch, "--no-sandbox --exec '", command, "' --out r");
    shell.json_of(job);
    EXPECT_EQ(shell.json_of(job)["ran"], 0);
    EXPECT_TRUE(
        fails(shell.run_json("echo >> tools/solver; " + job), 2, because(ErrorCode::different_job, "fingerprint")))
        << command;
  }
}

TEST(Version, TellsSharedFilesThatChangedPlaces) {
  const RunShell shell;
  shell.run("seq 3 > a; seq 4 > b");
  const std::string job =
      small_batch + R"(--no-sandbox --exec 'printf "0\n1\n4\n" > {solution}' --share a --share b --out r)";
  shell.json_of(job);
  EXPECT_TRUE(
      fails(shell.run_json("mv a c; mv b a; mv c b; " + job), 2, because(ErrorCode::different_job, "fingerprint")));
}

TEST(Version, CoversTheBuildOfATunedOrLinkedSolver) {
  const RunShell shell;
  const std::string tuned = "seedjudge run hypergraph --track n_h_edges=128 --seed s --set effort=fast --nonces 0..1 ";
  shell.run(concat(tuned, "--shard 0/2 --out a; ", own_program, tuned, "--shard 1/2 --out b; ", tig_batch,
                   "--set effort=fast --out t"));
  for (const std::string& command : {tuned + "--out a", tuned + "--reuse a --out c", {"seedjudge merge a b --out m"}})
    EXPECT_TRUE(fails(shell.run_json(own_program + command), 2, because(ErrorCode::different_build, "another build")))
        << command;
  EXPECT_TRUE(fails(shell.run_json(own_program + tig_batch + "--set effort=fast --out t"), 2,
                    because(ErrorCode::different_job, "solver_version")));

  // Only the project's own program knows that its baseline is the frozen one.
  shell.json_of(partitions + "--shard 0/2 --out frozen");
  EXPECT_EQ(shell.json_of(own_program + partitions + "--out frozen")["ran"], 6);
  EXPECT_TRUE(
      fails(shell.run_json(partitions + "--out frozen"), 2, because(ErrorCode::different_build, "another build")));
}

TEST(Version, LetsAnExactLongJobOutliveItsBuild) {
  const RunShell shell;
  for (const int n : {8, 17}) {
    const std::string job = concat("seedjudge solve kronecker --track n=", n, " --out r", n);
    shell.json_of(job + " --shard 0/2");
    EXPECT_EQ(shell.json_of(own_program + job)["valid"], true);
  }
}

TEST(Version, IsEmptyInATigFolderThatHasNone) {
  const RunShell shell;
  const std::string job = own_program + tig_batch + "--solver greedy --out t";
  shell.json_of(job);
  auto terms = nlohmann::json::parse(shell.read("t/job.json"));
  ASSERT_EQ(terms.erase("solver_version"), 1);
  shell.write("t/job.json", terms.dump());
  EXPECT_EQ(shell.json_of(job)["results"][0]["resumed"], true);
}

TEST(ForgedRecords, AreNeitherReusedNorSealedNorSigned) {
  const RunShell shell;
  if (shell.run("openssl genpkey -algorithm ed25519 -out key.pem").status != 0) GTEST_SKIP() << "no openssl program";
  forge_qualities(shell);
  for (const std::string& command :
       {partitions + "--reuse forged --out reused", partitions + "--sign key.pem --out forged",
        partitions + "--out forged", std::string{"seedjudge merge forged --out merged"},
        std::string{"seedjudge merge forged --sign key.pem --hashes-only --out merged"}})
    EXPECT_TRUE(fails(shell.run_json(command), 2, because(ErrorCode::run_damaged, "quality", "900000"))) << command;
  EXPECT_EQ(shell.run("ls */receipt.json").out, "honest/receipt.json\n");
}

TEST(ForgedRecords, ShowAsUnsealedInAComparison) {
  const RunShell shell;
  forge_qualities(shell);
  const auto runs = shell.json_of("seedjudge compare forged honest").at("runs");
  EXPECT_EQ(runs[0]["sealed"], false);
  EXPECT_EQ(runs[1]["sealed"], true);
  EXPECT_TRUE(reports(shell.run("seedjudge compare forged honest --html c.html"), 0, "forged (unsealed)"));
  EXPECT_TRUE(contains(shell.read("c.html"), "forged is unsealed"));
}

TEST(Reuse, SolvesAgainWhatItCannotVerify) {
  const RunShell shell;
  shell.json_of(small_batch + "--keep none --out hashes");
  EXPECT_EQ(shell.json_of(small_batch + "--reuse hashes --out r")["ran"], 2);
}

TEST(Freshness, IsClaimedOnlyOfInstancesThatDiffer) {
  const RunShell shell;
  shell.run("seedjudge solve kronecker --track n=8 -o table.txt");
  shell.write("parts.txt", "0\n0\n1\n1\n");
  for (const char* job :
       {"kronecker --track n=8 --solver cpu --exec 'cp table.txt {solution}' --repeats 2",
        "kronecker --track n=8 --solver cpu --exec 'cp table.txt {solution}' --seed s --repeats 1",
        "hypergraph --input path.hgr --track parts=2 --solver greedy --exec 'cp parts.txt {solution}' --repeats 2"}) {
    const auto report = shell.json_of(concat("seedjudge bench ", job, " --warmups 0 --no-sandbox"));
    EXPECT_EQ(report["fresh"], false) << job;
    EXPECT_TRUE(report["results"][0].contains("speedup")) << job;
    EXPECT_FALSE(report["results"][1].contains("speedup")) << job;
  }
  EXPECT_EQ(shell.json_of("seedjudge bench transpose --track family=uniform,n=50 --seed s --fresh")["fresh"], true);
}

}  // namespace
}  // namespace seedjudge::test
