#include <algorithm>

#include "tests/support/shell.hpp"

namespace seedjudge::test {
namespace {

TEST(BenchCommand, KeepsTheOtherTracksIfOneFails) {
  const Shell shell;
  const std::string bench = "seedjudge bench spgemm --track family=dense,inner=1 --seed a --repeats 1 --sweep rows=";
  const Outcome outcome = shell.run(bench + "10,50000,20 --json --csv times.csv");
  ASSERT_EQ(outcome.status, 1) << outcome.err;
  const auto results = outcome.json().at("results");
  for (const int row : {0, 1, 2}) EXPECT_EQ(results.at(row).at("valid"), row != 1);
  EXPECT_TRUE(contains(results.at(1).at("reason"), "at least 2500000000 entries"));
  EXPECT_EQ(std::ranges::count(shell.read("times.csv"), '\n'), 4);
  EXPECT_TRUE(fails(shell.run_json(bench + "50000"), 2, because(ErrorCode::limit_exceeded, "2500000000")));
}

TEST(BenchCommand, NamesTheFirstFreshInstanceThatIsTimed) {
  const Shell shell;
  const std::string instance = " spgemm --track family=uniform,n=50 --seed a --json";
  EXPECT_EQ(
      shell.run("seedjudge bench" + instance + " --fresh --warmups 2").json().at("results").at(0).at("instance_hash"),
      shell.run("seedjudge solve" + instance + " --nonce 2").json().at("instance_hash"));
}

TEST(BenchCommand, SweepsAKeyAndWritesATableJsonAndCsv) {
  const Shell shell;
  const std::string bench =
      "seedjudge bench spgemm --track family=uniform --sweep n=50,90 --seed a --solver reference --solver "
      "cpu:result=coo ";
  const auto json = shell.run(bench + "--json --csv times.csv").json();

  ASSERT_EQ(json.at("results").size(), 4U);
  const auto& first = json.at("results").at(2);
  const auto& second = json.at("results").at(3);
  EXPECT_EQ(second.at("track"), "family=uniform,n=90");
  EXPECT_EQ(second.at("baseline"), "reference");
  EXPECT_DOUBLE_EQ(second.at("speedup"), first.at("seconds").get<double>() / second.at("seconds").get<double>());
  EXPECT_NEAR(second.at("copy_share").get<double>() * json.at("machine").at("cpu_copy_gb_per_s").get<double>(),
              second.at("gb_per_s"), 1e-9);
  EXPECT_EQ(std::ranges::count(shell.read("times.csv"), '\n'), 5);
  EXPECT_TRUE(contains(shell.run(bench).out, "family=uniform,n=90, against reference\n  solver "));
}

TEST(BenchCommand, TakesAnyChallengeAndKeepsFileNamesFromBecomingFormulas) {
  const Outcome outcome = Shell{}.run(
      "cp path.hgr '=a\"b.hgr'; seedjudge bench hypergraph --input '=a\"b.hgr' --track parts=2 --solver greedy --csv "
      "-");
  EXPECT_EQ(outcome.status, 0);
  EXPECT_TRUE(contains(outcome.out, ",\"'=a\"\"b.hgr\","));
  EXPECT_TRUE(contains(outcome.err, "quality"));
}

TEST(BenchCommand, RefusesBadRequestsBeforeAnyWork) {
  const Shell shell;
  const std::string bench = "seedjudge bench spgemm --track family=uniform --seed a --solver cpu ";
  EXPECT_TRUE(fails(shell.run_json(bench + "--sweep n=1000000,0"), 2, because(ErrorCode::out_of_range, "n", "'0'")));
  EXPECT_TRUE(fails(shell.run_json(bench + "--baseline cpus"), 2,
                    because(ErrorCode::unknown_solver, "'cpus'", "did you mean 'cpu'")));
  EXPECT_TRUE(fails(shell.run_json(bench + "--set effort=best"), 2, because(ErrorCode::unknown_setting, "'effort'")));
  EXPECT_TRUE(fails(shell.run_json(bench + "--repeats 0"), 2, because(ErrorCode::out_of_range, "--repeats", "'0'")));
  EXPECT_TRUE(fails(shell.run_json(bench + "--csv missing/times.csv"), 2,
                    because(ErrorCode::file_not_found, "missing/times.csv")));
}

}  // namespace
}  // namespace seedjudge::test
