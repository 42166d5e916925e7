#include "tests/runs/run_shell.hpp"

namespace seedjudge::test {
namespace {

TEST(Merge, RefusesGapsForeignPartsAndDisagreement) {
  const RunShell shell;
  shell.run(concat("for i in 0 1 2; do ", long_job, "--shard $i/3 --out p$i; done; SQUARES_ERROR=1 ", long_job,
                   "--shard 1/3 --out wrong; ", long_job, "--seed other --shard 2/3 --out foreign"));
  EXPECT_TRUE(fails(shell.run_json("seedjudge merge p0 p1 --out m"), 2,
                    because(ErrorCode::run_incomplete, "2", "5", "8", "11", "14")));
  EXPECT_TRUE(fails(shell.run_json("seedjudge merge p0 p1 foreign --out m"), 2,
                    because(ErrorCode::different_job, "foreign", "p0", "seed")));
  EXPECT_TRUE(fails(shell.run_json("seedjudge merge p0 p1 p2 wrong --out m"), 2,
                    because(ErrorCode::results_disagree, "p1", "wrong", "shard 1")));
  EXPECT_TRUE(fails(shell.run_json("seedjudge merge p0 p1 p2 --out m.tar.gz"), 2,
                    because(ErrorCode::bad_output_name, "m.tar.gz")));
  EXPECT_TRUE(
      fails(shell.run_json("seedjudge merge p0 p1 p2 --out p0"), 2, because(ErrorCode::output_would_overwrite, "p0")));
  EXPECT_TRUE(fails(shell.run_json("cp foreign/journals/* p0/journals; seedjudge merge p0 p1 --out m"), 2,
                    because(ErrorCode::run_damaged, "another job")));
  EXPECT_EQ(shell.names(), (std::set<std::string>{"foreign", "p0", "p1", "p2", "path.hgr", "wrong"}));
}

TEST(Audit, FailsAnUnfinishedRunUnlessAsked) {
  const RunShell shell;
  shell.json_of(batch + "--shard 0/2 --out r");
  EXPECT_TRUE(reports(shell.run("seedjudge audit r"), 1, "is not finished"));
  EXPECT_EQ(shell.json_of("seedjudge audit r --partial")["verified"], 20);
  EXPECT_TRUE(fails(shell.run_json("seedjudge audit path.hgr"), 2, because(ErrorCode::not_a_run, "job.json")));
}

TEST(Audit, DoesNotSayPassedIfItVerifiedNothing) {
  const RunShell shell;
  shell.json_of(batch + "--keep none --out hashes");
  shell.json_of(long_job + "--shard 0/2 --out half");
  shell.json_of(batch + "--shard 0/2 --out some");
  EXPECT_TRUE(reports(shell.run("seedjudge audit hashes --partial"), 0, "UNVERIFIED"));
  EXPECT_TRUE(reports(shell.run("seedjudge audit half --partial"), 0, "UNVERIFIED"));
  EXPECT_TRUE(reports(shell.run("seedjudge audit some --partial"), 0, "PASSED"));
}

TEST(Audit, NeedsAReplayWhereOnlyHashesAreKept) {
  const RunShell shell;
  EXPECT_EQ(shell.root_of(batch + "--keep none --out r"), shell.root_of(batch + "--out kept"));
  EXPECT_TRUE(
      reports(shell.run("seedjudge audit r --json"), 1, "no solution to verify, only its hash, as for 39 more"));
  EXPECT_EQ(shell.json_of("seedjudge audit r --replay")["verified"], 40);
  EXPECT_EQ(shell.json_of(batch + "--keep 100 --out small")["hash_only"], 40);
}

TEST(Audit, KnowsWhoSignedAsOpenSslDoes) {
  const RunShell shell;
  if (shell
          .run("for k in a b; do openssl genpkey -algorithm ed25519 -out $k.pem || exit; "
               "openssl pkey -in $k.pem -pubout -out $k.pub; done")
          .status != 0)
    GTEST_SKIP() << "no openssl program";
  shell.json_of(batch + "--out r");
  EXPECT_TRUE(reports(shell.run("seedjudge audit r --key a.pub"), 1, "is not signed by"));
  shell.run(batch + "--out r --sign a.pem; seedjudge merge r --out r.tar");
  EXPECT_EQ(shell.json_of("seedjudge audit r.tar --key a.pub")["valid"], true);
  EXPECT_TRUE(reports(shell.run("seedjudge audit r --key b.pub"), 1, "is not signed by"));

  const auto manifest = nlohmann::json::parse(shell.read("r/receipt.json"));
  const auto field = [&](const char* name) { return manifest.at(name).get<std::string>(); };
  shell.write("statement", concat("seedjudge/receipt/1 ", field("root"), ' ', field("details"), '\n'));
  EXPECT_EQ(shell.run("openssl pkeyutl -sign -rawin -inkey a.pem -in statement | od -An -v -tx1 | tr -d ' \\n'").out,
            field("signature"));
}

}  // namespace
}  // namespace seedjudge::test
