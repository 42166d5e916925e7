#include <cmath>
#include <sstream>

#include "tests/support/shell.hpp"

namespace seedjudge::test {
namespace {

/// Its folder starts with the run `greedy`.
class CompareShell : public Shell {
 public:
  CompareShell() { batch("--solver greedy --out greedy"); }

  void batch(std::string_view options, std::string_view seed = "s") const {
    run(concat("seedjudge run hypergraph --track n_h_edges=300 --nonces 0..7 --seed ", seed, ' ', options));
  }
};

TEST(Compare, NamesTheBetterSolverAndRepeatsExactly) {
  const CompareShell shell;
  shell.batch("--set effort=fast --out best");
  const auto report = shell.run("seedjudge compare greedy best/ --html a.html --csv a.csv --json").json();
  EXPECT_EQ(report["winner"], "best");
  EXPECT_EQ(report["instances"], 8);
  EXPECT_EQ(report["pairs"][0]["losses"], 8);
  EXPECT_LT(report["pairs"][0]["median_difference_high"], 0);
  EXPECT_DOUBLE_EQ(report["pairs"][0]["mean_difference"],
                   report["runs"][0]["mean"].get<double>() - report["runs"][1]["mean"].get<double>());
  EXPECT_EQ(std::ranges::count(shell.read("a.csv"), '\n'), 1 + 2 * 8);

  const Outcome again = shell.run("seedjudge compare greedy best --html b.html --csv - --threads 3");
  EXPECT_EQ(again.out, shell.read("a.csv"));
  EXPECT_EQ(shell.read("b.html"), shell.read("a.html"));
  EXPECT_TRUE(contains(again.err, "best is better than greedy: it wins 8 and loses 0"));
  EXPECT_TRUE(contains(shell.run("seedjudge compare greedy best --confidence 99.9%").out, "too early to say"));
}

TEST(Compare, CountsCrashesAgainstASolver) {
  const CompareShell shell;
  shell.batch("--exec 'exit 3' --no-sandbox --out crasher");
  const auto report = shell.run("seedjudge compare crasher greedy --json").json();
  EXPECT_EQ(report["winner"], "greedy");
  EXPECT_EQ(report["runs"][0]["invalid"], 8);
  EXPECT_FALSE(report["runs"][0].contains("mean"));
}

TEST(Compare, SaysWhatAnUnfinishedRunLacks) {
  const CompareShell shell;
  shell.batch("--solver greedy --shard 0/2 --out half");
  const Outcome outcome = shell.run("seedjudge compare greedy half");
  EXPECT_TRUE(fails(outcome, 0, "half is unfinished: it lacks 4"));
  EXPECT_TRUE(contains(outcome.out, "tie everywhere, on 4 instances"));
}

TEST(Compare, RanksSomeChallengesByTime) {
  const Shell shell;
  shell.run(
      "for out in a b; do seedjudge run transpose --track family=uniform,n=100000 --seed s --nonces 0..2 --out $out; "
      "done");
  const auto report = shell.run("seedjudge compare a b --json").json();
  EXPECT_EQ(report["ranking"], "time");
  EXPECT_FALSE(report.contains("winner"));
  // The speed-up is the geometric mean of the ratios of the recorded times, each taken as at least 0.1 ms.
  const auto log_of_times = [&](const std::string& run) {
    double sum = 0;
    std::istringstream lines{shell.run("grep -h '^{\"unit\"' " + run + "/journals/*.jsonl").out};
    for (std::string line; std::getline(lines, line);)
      sum += std::log(std::max(1e-4, nlohmann::json::parse(line).at("seconds").at("solve").get<double>()));
    return sum;
  };
  EXPECT_NEAR(std::log(report["pairs"][0]["mean_speedup"].get<double>()), (log_of_times("b") - log_of_times("a")) / 3,
              1e-6);
}

TEST(Compare, RefusesWhatCannotBeCompared) {
  const CompareShell shell;
  shell.batch("--solver greedy --out other", "another");
  shell.run("seedjudge run transpose --track family=uniform,n=50 --seed s --nonces 0..1 --out matrices");
  const auto compare = [&](std::string_view rest) { return shell.run_json(concat("seedjudge compare greedy ", rest)); };
  EXPECT_TRUE(fails(compare("other"), 2, because(ErrorCode::wrong_instance, "other", "8", "n_h_edges=300", "seed")));
  EXPECT_TRUE(fails(compare("matrices"), 2, because(ErrorCode::wrong_instance, "hypergraph", "transpose")));
  EXPECT_TRUE(fails(compare(""), 2, because(ErrorCode::out_of_range, "2", "256")));
  EXPECT_TRUE(fails(compare("absent"), 2, because(ErrorCode::file_not_found, "absent")));
  EXPECT_TRUE(fails(compare("greedy --confidence 0.05"), 2, because(ErrorCode::out_of_range, "--confidence")));
  EXPECT_TRUE(
      fails(compare("greedy --html x --csv ./x"), 2, because(ErrorCode::output_would_overwrite, "--html", "--csv")));
  EXPECT_TRUE(fails(compare("greedy --csv $(find greedy -type f | head -1)"), 2,
                    because(ErrorCode::output_would_overwrite, "a file of the run")));
  shell.run(R"(cp -r greedy forged; grep -rl '"quality":' forged | xargs sed -i 's/"quality":-*/"quality":9/')");
  EXPECT_TRUE(fails(compare("forged"), 2, because(ErrorCode::run_damaged, "forged")));
}

}  // namespace
}  // namespace seedjudge::test
