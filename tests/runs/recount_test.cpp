#include "tests/runs/run_shell.hpp"
#include "tests/support/sanitizers.hpp"

namespace seedjudge::test {
namespace {

/// Adds one to the total and to a unit, so that only a recount of that unit finds it.
const std::string falsify_table = "awk 'NR==3{$2+=1} NR==8{$1+=1} 1'";

TEST(Recount, OfAnAnswerFromOutsideIsFull) {
  SKIP_UNDER_SANITIZERS(test::too_slow);
  const RunShell shell;
  const std::string table = " kronecker --track n=24 ";
  const Outcome solved = shell.run("seedjudge solve" + table + "-o good.txt; " + falsify_table + " good.txt > bad.txt");
  EXPECT_TRUE(solved.out.starts_with("SAMPLED")) << solved.out;
  EXPECT_TRUE(shell.run("seedjudge verify" + table + "--solution good.txt").out.starts_with("VALID"));
  EXPECT_EQ(shell.run("seedjudge verify" + table + "--solution bad.txt --json").json()["code"], "wrong_unit");
  const auto record =
      shell.json_of("seedjudge solve" + table + "--no-sandbox --exec 'cp good.txt {solution}'").at("evidence");
  EXPECT_EQ(record.at("nonzero"), "proved");
}

TEST(Recount, OfASampleIsNeverCalledValid) {
  const RunShell shell;
  for (const char* track : {"kronecker --track n=17", "census --track n=7,k=4,method=sweep", "census --track n=7"}) {
    const std::string solve = concat("rm -rf r; seedjudge solve ", track);
    EXPECT_EQ(shell.json_of(solve + " -o s.txt")["proved"], true);
    for (const std::string& command :
         {solve, solve + " --out r", concat("seedjudge verify ", track, " --solution s.txt"),
          concat("rm -rf r; seedjudge run ", track, " --nonces 0..0 --out r"), std::string{"seedjudge audit r"},
          concat("seedjudge bench ", track, " --warmups 0 --repeats 1")}) {
      const Outcome outcome = shell.run(command + " --recount 1");
      EXPECT_TRUE(reports(outcome, 0, "SAMPLED")) << command;
      EXPECT_FALSE(contains(outcome.out, "VALID")) << command;
      EXPECT_EQ(shell.json_of(command + " --recount 1")["proved"], false) << command;
    }
    EXPECT_EQ(shell.json_of("rm -rf m; seedjudge merge r --out m")["proved"], false);
    EXPECT_EQ(shell.json_of("seedjudge audit m")["proved"], true);
  }
}

TEST(Recount, PastItsCostIsRefusedBeforeTheSolverRuns) {
  const RunShell shell;
  const std::string exec = " --no-sandbox --exec 'touch ran'";
  for (const std::string& command :
       {std::string{"verify kronecker --track n=40 --solution path.hgr"},
        std::string{"verify census --track n=12,k=30,method=sweep,count=1000000000000 --solution path.hgr"},
        "solve kronecker --track n=40" + exec, "solve kronecker --track n=40 --out long" + exec,
        "run kronecker --track n=26 --nonces 0..9999 --out batch" + exec, "bench kronecker --track n=40" + exec}) {
    EXPECT_TRUE(fails(shell.run_json("seedjudge " + command), 2,
                      because(ErrorCode::limit_exceeded, "about", "--recount all", "--recount N")))
        << command;
  }
  EXPECT_FALSE(shell.names().contains("ran"));
}

TEST(Recount, InAnAuditMeetsTheUnitOfARejection) {
  const RunShell shell;
  shell.write("bad.sh", concat("seedjudge solve kronecker --input $1 -o $2.txt > /dev/null\n"
                               "if grep -q 'bands=3\\.\\.' $1; then ",
                               falsify_table, " $2.txt > $2; else mv $2.txt $2; fi\n"));
  const std::string job =
      "seedjudge solve kronecker --track n=20 --no-sandbox --exec 'sh bad.sh {instance} {solution}'";
  ASSERT_TRUE(reports(shell.run(job + " --out r"), 1, "REJECTED"));
  for (const char* options : {"", "--recount 1", "--recount 1", "--recount 1"})
    EXPECT_TRUE(reports(shell.run(concat("seedjudge audit r ", options)), 1, "the verifier rejects it"));
}

}  // namespace
}  // namespace seedjudge::test
