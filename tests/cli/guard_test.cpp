#include "tests/support/shell.hpp"

namespace seedjudge::test {
namespace {

class Guard : public testing::Test {
 protected:
  /// The command must be refused for that cause, and change no file.
  testing::AssertionResult refuses(const std::string& command, const std::string& cause) const {
    const std::string listing = "find . -type f | sort | xargs cksum";
    const std::string before = shell.run(listing).out;
    const Outcome outcome = shell.run_json("seedjudge " + command);
    if (shell.run(listing).out != before) return testing::AssertionFailure() << command << " changed a file";
    return fails(outcome, 2, because(ErrorCode::output_would_overwrite, cause)) << " from " << command;
  }
  void make_run(const std::string& seed) const {
    ASSERT_EQ(shell
                  .run(concat("seedjudge run hypergraph --track n_h_edges=128 --solver greedy --nonces 0..1 --seed ",
                              seed, " --out ", seed))
                  .status,
              0);
  }

  const Shell shell;
  const std::string path = " hypergraph --input path.hgr --track parts=2 ";
};

TEST_F(Guard, SparesKeysTokensProgramsAndArchivesFromEveryCommand) {
  make_run("a");
  make_run("b");
  shell.run("seedjudge merge a --out a.tar; cp /bin/true program; ln -s key link");
  shell.write("key", "-----BEGIN PRIVATE KEY-----\n");
  shell.write("token", "sj_" + std::string(64, 'f') + '\n');
  shell.write("solver.py", "pass\n");

  for (const std::string& command : {"generate" + path + "-o ", "solve" + path + "-o ", "bench" + path + "--csv ",
                                     std::string{"compare a b --html "}, std::string{"submit board --receipt "}})
    for (const auto& [file, cause] : {std::pair{"link", "a key"},
                                      {"token", "a token"},
                                      {"program", "a program"},
                                      {"solver.py", "a program"},
                                      {"a.tar", "an archive"},
                                      {"b/job.json", "a file of the run b"}})
      EXPECT_TRUE(refuses(command + file, cause));
}

TEST_F(Guard, SparesKeysInDerButNoSolutionThatStartsLikeOne) {
  ASSERT_EQ(shell
                .run("openssl genpkey -algorithm ed25519 -outform DER -out plain && "
                     "openssl ecparam -name prime256v1 -genkey -noout -outform DER -out curve && "
                     "openssl pkey -inform DER -in plain -pubout -outform DER -out public && "
                     "openssl pkcs8 -topk8 -inform DER -in plain -passout pass:x -outform DER -out locked")
                .status,
            0);
  for (const char* file : {"plain", "curve", "public", "locked"})
    EXPECT_TRUE(refuses("solve" + path + "-o " + file, "a key"));

  // As DER, this is a sequence of the right length.
  shell.write("best", "0\n0\n0\n1\n1\n1\n");
  EXPECT_EQ(shell.run("seedjudge solve" + path + "-o best").status, 0);
}

TEST_F(Guard, SparesTheOriginalOfARunsInput) {
  ASSERT_EQ(shell.run("seedjudge run" + path + "--nonces 0..1 --out r").status, 0);

  for (const char* command :
       {"show r --nonce 0 -o ", "show r --csv ", "rerun r --nonce 0 -o ", "compare r r --html ", "compare r . --csv "})
    EXPECT_TRUE(refuses(std::string{command} + "path.hgr", "an input"));
}

TEST_F(Guard, SparesWhatTheCommandNames) {
  shell.run(
      "echo 1 | tee table best secret; ln table same; mkdir pkg; touch pkg/{__init__.py,data}; echo import pkg > s.py");

  EXPECT_TRUE(refuses("solve" + path + "--exec './solver table' -o same", "a file of the solver"));
  EXPECT_TRUE(refuses("bench" + path + "--exec 'python3 s.py' --csv pkg/data", "a file of the solver"));
  EXPECT_TRUE(refuses("solve" + path + "--exec : --share table -o table", "an input"));
  EXPECT_TRUE(refuses("solve" + path + "--exec : --share pkg -o pkg/data", "a file that --share pkg gives"));
  EXPECT_TRUE(refuses("solve" + path + "--exec \"./solver --table=$PWD/table\" -o table", "a file of the solver"));
  EXPECT_TRUE(refuses("submit board --solution best --receipt best", "an input"));
  EXPECT_TRUE(refuses("submit board --token-file secret --receipt secret", "an input"));
}

TEST_F(Guard, SparesTheNamesOfARunBeforeTheyAreThere) {
  shell.run("ln -s j/receipt.json link");
  EXPECT_TRUE(fails(shell.run_json("seedjudge solve" + path + "--out j -o j/job.json"), 2,
                    because(ErrorCode::output_would_overwrite, "a file of the run j")));
  EXPECT_TRUE(refuses("solve" + path + "--out j -o path.hgr", "an input"));
  for (const char* name : {"j/job.json", "j/receipt.json", "./j/journals/x", "j/inputs/x", "link"})
    EXPECT_TRUE(refuses("solve" + path + "--out j -o " + name, "a file of the run j"));

  for (int round = 0; round < 2; ++round)
    EXPECT_EQ(shell.run("seedjudge solve" + path + "--solver greedy --out k -o k/best.txt").status, 0);
}

TEST_F(Guard, KeepsNewFoldersOutOfARunsOwn) {
  make_run("a");
  shell.run("seedjudge contest init --data c");
  for (const std::string command : {"contest --data c backup", "new challenge", "merge a --out"})
    EXPECT_TRUE(refuses(command + " a/journals/x", "a file of the run a"));
}

TEST_F(Guard, LetsAnArchiveBeReplacedOnlyWithoutLoss) {
  make_run("a");
  make_run("b");
  shell.run("seedjudge merge a --hashes-only --out a.tar; tar cf other.tar path.hgr");

  EXPECT_EQ(shell.run("seedjudge merge a --out a.tar").status, 0);
  EXPECT_TRUE(refuses("merge a --hashes-only --out a.tar", "solutions"));
  EXPECT_TRUE(refuses("merge a.tar --out ./a.tar", "an input"));
  EXPECT_TRUE(refuses("merge b --out a.tar", "the archive of another run"));
  EXPECT_TRUE(refuses("merge b --out other.tar", "an archive"));
  if (shell.run("openssl genpkey -algorithm ed25519 -out key").status != 0) GTEST_SKIP() << "no openssl";
  EXPECT_EQ(shell.run("seedjudge merge a --sign key --out a.tar").status, 0);
  EXPECT_TRUE(refuses("merge a --out a.tar", "a signature"));
}

}  // namespace
}  // namespace seedjudge::test
