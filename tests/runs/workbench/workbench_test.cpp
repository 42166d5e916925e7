#include "runs/score.hpp"

#include "arena/save_history.hpp"
#include "common/random.hpp"
#include "tests/runs/run_shell.hpp"

namespace seedjudge::test {
namespace {

/// Two parts of two nodes each, for the path of four nodes. Cutting it in the middle costs 1, and alternating costs 3.
const std::string on_path = "seedjudge run hypergraph --input path.hgr --track parts=2,epsilon=0 --no-sandbox ";

std::string answering(std::string_view parts) {
  return concat(R"(--exec 'echo thinking; echo done >&2; printf "%s\n" )", parts, " > {solution}' ");
}

std::string code_of(const Shell& shell, const std::string& command) {
  const Outcome outcome = shell.run(command + " --json");
  EXPECT_EQ(outcome.status, 2) << command;
  return outcome.json().value("code", "none");
}

TEST(Score, IsTheMeanWithAFailureAtTheBottom) {
  runs::Score by_quality{{.worst = -100}};
  by_quality.add_valid(-20, {});
  by_quality.add_failure();
  EXPECT_EQ(by_quality.value(), -60);
  runs::Score by_time{{Ranking::time}};
  by_time.add_valid(0, Seconds{0.25});
  by_time.add_failure();
  EXPECT_EQ(by_time.value(), 2);
}

TEST(Score, NeverImprovesWhenAResultBecomesAFailure) {
  Random random{2};
  for (int trial = 0; trial < 1000; ++trial) {
    const Ranking ranking = trial % 2 == 0 ? Ranking::quality : Ranking::time;
    const Better better = ranking == Ranking::quality && trial % 8 < 4 ? Better::less : Better::more;
    runs::Score honest{{ranking, better, trial % 4 < 2 ? std::optional<Quality>{-1000} : std::nullopt}};
    for (std::uint64_t i = random.below(5); i > 0; --i)
      honest.add_valid(std::int64_t{random.below(4000)} - 2000, Seconds{random.below(1000)});
    runs::Score failing = honest;
    failing.add_failure();
    honest.add_valid(std::int64_t{random.below(4000)} - 2000, Seconds{random.below(1000)});
    ASSERT_LE(oriented(failing.value(), better), oriented(honest.value(), better));
  }
}

TEST(Score, LeadsTheSummaryOfAFinishedRunOnly) {
  const RunShell shell;
  const auto summary = shell.json_of(partitions + "--out a");
  EXPECT_DOUBLE_EQ(summary["score"], summary["quality_mean"]);
  EXPECT_FALSE(shell.json_of(partitions + "--shard 0/2 --out half").contains("score"));
  EXPECT_TRUE(reports(shell.run("seedjudge run hypergraph --track n_h_edges=128 --seed s --nonces 0..1 --out b "
                                "--no-sandbox --exec false"),
                      1, "2 of 2 not valid, score -10,000,000\n"));
}

TEST(Show, ListsEachNonceWithItsLog) {
  const RunShell shell;
  shell.run(on_path + answering("0 0 1 1") + "--nonces 4..5 --out r");
  const auto results = shell.json_of("seedjudge show r --log --csv r.csv --html r.html")["results"];
  ASSERT_EQ(results.size(), 2);
  EXPECT_EQ(results[1]["nonce"], "5");
  EXPECT_EQ(results[1]["outcome"], "answered");
  EXPECT_EQ(results[1]["valid"], true);
  EXPECT_EQ(results[1]["quality"], -1);
  EXPECT_EQ(results[1]["stdout_tail"], "thinking\n");
  EXPECT_EQ(results[1]["stderr_tail"], "done\n");
  EXPECT_TRUE(shell.read("r.csv").starts_with("format,nonce,outcome,valid,quality,seconds,"));
  EXPECT_TRUE(contains(shell.read("r.csv"), R"(1,"5","answered",true,-1,)"));
  EXPECT_TRUE(contains(shell.read("r.html"), "<pre>thinking"));
  shell.run("seedjudge merge r --out all.tar; seedjudge merge r --hashes-only --out bare");
  EXPECT_EQ(shell.json_of("seedjudge show all.tar --log")["results"], results);
  EXPECT_EQ(shell.json_of("seedjudge show bare --log")["results"][0]["stdout_tail"], "");
}

TEST(Show, ExtractsValidRejectedAndGarbledAnswers) {
  const RunShell shell;
  for (const auto& [answer, file] :
       {std::pair{"0 0 1 1", "0\n0\n1\n1\n"}, {"0 0 0 1", "0\n0\n0\n1\n"}, {"zero one", "zero\none\n"}}) {
    shell.run("rm -rf r r.tar; " + on_path + answering(answer) +
              "--nonces 0..1 --out r; seedjudge merge r --out r.tar");
    EXPECT_EQ(shell.run("seedjudge show r.tar --nonce 1 -o -").out, file);
    EXPECT_EQ(shell.json_of("seedjudge audit r")["valid"], true);
  }
}

TEST(Show, WritesARejectedMatrixAsTextUnlessItsRowsAreUnsound) {
  const RunShell shell;
  const std::string run = "seedjudge run transpose --track family=uniform,n=50 --seed s --nonces 0..0 --no-sandbox ";
  shell.run(run + "--exec 'cp {instance} {solution}' --out same");
  EXPECT_TRUE(shell.run("seedjudge show same -o -").out.starts_with("%%MatrixMarket"));

  // This makes two of the offsets, which follow the header, huge.
  shell.run(run + R"(--binary --out broken --exec 'cp {instance} {solution}; chmod +w {solution}; )"
                  R"(printf zzzzzzzz | dd of={solution} bs=1 seek=72 conv=notrunc')");
  EXPECT_EQ(shell.run("seedjudge show broken -o broken.mtx").status, 0);
  EXPECT_TRUE(contains(shell.read("broken.mtx"), "zzzzzzzz"));
}

TEST(Show, KeptAnswersAndLogsLeaveTheRootAlone) {
  const RunShell shell;
  const std::string heavy = on_path + answering("0 0 0 1") + "--nonces 0..3 --jobs 1 --json ";
  EXPECT_EQ(shell.run(heavy + "--keep 20 --out some").json()["root"],
            shell.run(heavy + "--keep none --out none").json()["root"]);
  const auto results = shell.json_of("seedjudge show some")["results"];
  EXPECT_EQ(results[1]["has_solution"], true);
  EXPECT_EQ(results[2]["has_solution"], false);  // Each takes 8 bytes.
  EXPECT_EQ(code_of(shell, "seedjudge show none --nonce 0 -o x"), "no_solution_found");

  shell.run("sed -i s/1/0/ some/journals/*.solutions");
  EXPECT_EQ(shell.run("seedjudge audit some").status, 1);
  EXPECT_EQ(shell.run("seedjudge show some --nonce 0").status, 2);
  EXPECT_EQ(shell.run(heavy + "--repair --out some").json()["ran"], 2);
}

TEST(Show, SaysWhereAPartitionsCostLies) {
  const RunShell shell;
  // The edges {1, 2, 3} of weight 5, {3, 4} of weight 2 and {1, 4} of weight 7, with nodes 1 and 4 in one part.
  shell.write("path.hgr", "3 4 1\n5 1 2 3\n2 3 4\n7 1 4\n");
  shell.run("seedjudge run hypergraph --input path.hgr --track parts=3,max_part_weight=2 --no-sandbox --nonces 0..0 " +
            answering("0 1 2 0") + "--out r");
  const auto shown = shell.json_of("seedjudge show r --nonce 0 --html r.html");
  EXPECT_EQ(shown["parts"][0]["weight"], 2);
  EXPECT_EQ(shown["parts"][2]["weight"], 1);
  EXPECT_EQ(shown["costliest_edges"], nlohmann::json::parse(R"([
      {"edge": 1, "cost": 10, "weight": 5, "pins": 3, "parts_touched": 3, "parts": ["0", "1", "2"]},
      {"edge": 2, "cost": 2, "weight": 2, "pins": 2, "parts_touched": 2, "parts": ["0", "2"]}])"));
  EXPECT_EQ(shown["costliest_pairs"][0]["second"], 2);
  EXPECT_DOUBLE_EQ(shown["costliest_pairs"][0]["cost"], 10.0 / 3 + 2);
  EXPECT_TRUE(contains(shell.read("r.html"), "Which parts share edges"));

  shell.run(on_path + answering("0 0 0 1") + "--nonces 0..0 --out heavy");
  EXPECT_EQ(shell.json_of("seedjudge show heavy --nonce 0")["parts"][0]["fault"], "too heavy");
}

TEST(Show, VerifiesAndTimesEachSavedAnswer) {
  const RunShell shell;
  shell.write("anytime.sh", R"(for parts in "0 0 0 0" "0 1 0 1" "0 0 1 1"; do
                                 printf '%s\n' $parts > $1.new; mv $1.new $1; sleep 0.4; done)");
  shell.run(on_path + "--exec 'sh anytime.sh {solution}' --time-limit 30 --nonces 0..0 --out r");
  const auto saves = shell.json_of("seedjudge show r --nonce 0 --html r.html")["results"][0]["saves"];
  ASSERT_EQ(saves.size(), 3);
  EXPECT_EQ(saves[0]["valid"], false);
  EXPECT_EQ(saves[1]["quality"], -3);
  EXPECT_EQ(saves[2]["quality"], -1);
  EXPECT_GE(saves[2]["seconds"], 0.79);
  EXPECT_TRUE(contains(shell.read("r.html"), "Quality against time"));
}

TEST(SaveHistory, KeepsTheEndsAndSpreadsTheRestOverTheWholeTime) {
  SaveHistory<int> history;
  for (int i = 0; i <= 10'000; ++i) history.add(Seconds{i}, i, 1);
  ASSERT_EQ(history.saves.size(), 64);
  EXPECT_EQ(history.saves.front().answer, 0);
  EXPECT_EQ(history.saves.back().answer, 10'000);
  for (std::size_t i = 1; i < 64; ++i) EXPECT_LT(history.saves[i].answer - history.saves[i - 1].answer, 400);
  for (int i = 1; i <= 5; ++i) history.add(Seconds{10'000 * (i + 1)}, -i, 16 << 20);
  EXPECT_LE(std::ranges::count(history.saves, 16U << 20, &SaveHistory<int>::Save::bytes), 4);
}

TEST(Show, OpensRunsOfTheFirstFormat) {
  const RunShell shell;
  const std::string fixtures = (std::filesystem::current_path() / "tests/fixtures/runs-1").string();
  const auto shown = shell.json_of(concat("seedjudge show '", fixtures, "/batch.tar'"));
  EXPECT_EQ(shown["results"].size(), shown["count"]);
  const std::string nonce = shown["first"];
  EXPECT_EQ(shell.json_of(concat("seedjudge show '", fixtures, "/batch' --nonce ", nonce))["parts"].size(), 64);
}

TEST(Show, WritesALongJobsMergedSolution) {
  const RunShell shell;
  shell.run("seedjudge solve kronecker --track n=7 --out r -o solved.txt");
  EXPECT_EQ(shell.run("seedjudge show r -o -").out, shell.read("solved.txt"));
  EXPECT_EQ(code_of(shell, "seedjudge show r --nonce 0"), "unsupported");
}

TEST(Show, RefusesAMissingNonceAndAnOutputThatWouldLoseData) {
  const RunShell shell;
  shell.run(partitions + "--shard 0/2 --out r");
  EXPECT_EQ(code_of(shell, "seedjudge show r --nonce 2"), "no_such_nonce");
  EXPECT_EQ(code_of(shell, "seedjudge show r --nonce 4"), "run_incomplete");
  EXPECT_EQ(code_of(shell, "seedjudge show r -o x"), "missing_argument");
  for (const char* option : {"-o", "--csv", "--html"})
    EXPECT_EQ(code_of(shell, concat("seedjudge show r --nonce 3 ", option, " r/job.json")), "output_would_overwrite");
  EXPECT_EQ(shell.run("seedjudge audit r --partial").status, 0);
}

TEST(Rerun, GivesACommandTheTerminalAndStartsOnlyWhatItIsGiven) {
  const RunShell shell;
  shell.run(on_path + "--exec 'touch started; false' --time-limit 0.2 --nonces 0..1 --out r; rm -f started");
  EXPECT_EQ(shell.run("seedjudge rerun r --nonce 1 --under env").status, 2);
  EXPECT_EQ(shell.run("test -e started").status, 1);

  shell.write("tool.sh", R"(echo "under $1"; sleep 0.4; exec "$@")");
  const Outcome outcome = shell.run(
      R"(printf '0\n0\n1\n1\n' | seedjudge rerun r --nonce 1 --exec 'tee {solution}' --under 'sh tool.sh' --json)");
  EXPECT_EQ(outcome.err, "under tee\n0\n0\n1\n1\n");
  EXPECT_EQ(outcome.json()["quality"], -1);
  EXPECT_EQ(outcome.json()["sandboxed"], false);
  EXPECT_EQ(outcome.json()["same_as_recorded"], false);
}

TEST(Rerun, RunsALinkedSolverUnderTheToolWithTheRecordedSettings) {
  const RunShell shell;
  shell.run("seedjudge run hypergraph --track n_h_edges=300 --seed s --set effort=fast --nonces 7..7 --out r");
  shell.write("tool.sh", "touch traced; exec \"$@\"");
  const auto again = shell.json_of("seedjudge rerun r --nonce 7 --under 'sh tool.sh' -o again.txt");
  EXPECT_EQ(again["same_as_recorded"], true);
  EXPECT_EQ(again["settings"]["effort"], "fast");
  EXPECT_EQ(shell.run("test -e traced && seedjudge show r -o -").out, shell.read("again.txt"));
}

TEST(Rerun, BuildsAFolderAndRunsOnlyItsSolverUnderTheTool) {
  const RunShell shell;
  shell.run(R"(mkdir mine; echo 'printf "%s\n" 0 $2 1 1 > $1' > mine/source.sh)");
  shell.write("mine/solver.ini",
              "challenge = hypergraph\nbuild = cp source.sh built.sh\nrun = sh built.sh {solution} {second}\n"
              "[settings]\nsecond = 1\n");
  shell.write("tool.sh", R"(echo "under $1"; exec "$@")");
  const std::string cached = "export XDG_CACHE_HOME=$PWD/cache; ";
  const Outcome swept = shell.run(cached + on_path + "--solver ./mine --sweep second=0,1 --nonces 0..1 --out s --json");
  EXPECT_EQ(swept.status, 1);
  EXPECT_EQ(swept.json()["leader"], "second=0");
  EXPECT_EQ(code_of(shell, "seedjudge rerun s/second=0 --nonce 1"), "missing_argument");

  const Outcome again = shell.run(cached +
                                  "echo >> mine/source.sh; seedjudge rerun s/second=0 --nonce 1 --solver ./mine "
                                  "--under \"sh $PWD/tool.sh\" --json");
  EXPECT_TRUE(again.err.starts_with("seedjudge: warning: ")) << "the folder was edited";
  EXPECT_EQ(again.err.substr(again.err.find('\n') + 1), "under sh\n");
  EXPECT_EQ(again.json()["same_as_recorded"], true);
}

TEST(Show, ListsTheSavesOfTheBuiltInPartitioner) {
  const RunShell shell;
  // A memory limit puts the solver in a process of its own.
  for (const char* options : {"--out r", "--out r --memory-limit 2G"}) {
    shell.json_of(concat("rm -rf r; seedjudge run hypergraph --track n_h_edges=256 --seed s --nonces 0..0 --threads 1 ",
                         "--solver anneal-cpu --set strategy=multilevel ", options));
    const auto result = shell.json_of("seedjudge show r --nonce 0 --html - > r.html; seedjudge show r")["results"][0];
    const auto saves = shell.json_of("seedjudge show r --nonce 0")["results"][0]["saves"];

    ASSERT_GE(saves.size(), 2) << options;
    EXPECT_LT(saves.front()["quality"], saves.back()["quality"]);
    EXPECT_EQ(saves.back()["quality"], result["quality"]);
    EXPECT_LE(saves.back()["seconds"], result["seconds"]);
    EXPECT_TRUE(contains(shell.read("r.html"), "Quality against time"));
  }
}

TEST(Rerun, LetsTheToolAroundALibraryFinishAndKeepsItsSaves) {
  const RunShell shell;
  shell.write("tool.sh", R"(echo started; "$@"; sleep 0.2; echo finished)");
  const std::string cached = "export XDG_CACHE_HOME=$PWD/cache; ";
  shell.run(cached +
            "seedjudge new solver hypergraph mine --kind library --language c; seedjudge run hypergraph "
            "--track n_h_edges=200 --seed s --nonces 0..0 --solver ./mine --time-limit 20 --out r");
  const auto result = shell.json_of("seedjudge show r")["results"][0];
  ASSERT_TRUE(result.contains("saves"));
  EXPECT_EQ(result["saves"].back()["quality"], result["quality"]);
  EXPECT_LE(result["saves"].back()["seconds"], result["seconds"]);

  const Outcome again =
      shell.run(cached + "seedjudge rerun r --nonce 0 --solver ./mine --under \"sh $PWD/tool.sh\" --json");
  EXPECT_EQ(again.err, "started\nfinished\n");
  EXPECT_EQ(again.json()["same_as_recorded"], true);
}

TEST(Rerun, LeavesCtrlCToTheTool) {
  const RunShell shell;
  shell.run(on_path + answering("0 0 1 1") + "--nonces 0..0 --out r");
  // The new session makes a process group of the command alone, as a terminal's foreground is.
  shell.write("tool.sh", R"(trap : INT; kill -INT 0; sleep 0.1; "$@")");
  const auto again = shell.json_of(R"(setsid --wait env --default-signal=INT seedjudge rerun r --nonce 0 )"
                                   R"(--under 'sh tool.sh' --exec 'printf "0\n0\n1\n1\n" > {solution}')");
  EXPECT_EQ(again["same_as_recorded"], true);
}

const std::string sweep = "seedjudge run hypergraph --seed s --nonces 0..1 ";

TEST(SweptKey, RunsEachCombinationAndRanksTheSettingsAcrossTracks) {
  const RunShell shell;
  const std::string command =
      sweep + "--set effort=fast --sweep strategy=flat,multilevel --sweep n_h_edges=128,200 --out s";
  const auto swept = shell.json_of(command);
  ASSERT_EQ(swept["sweep"].size(), 4);
  EXPECT_EQ(swept["sweep"][1]["run"], "s/n_h_edges=200,strategy=flat");
  EXPECT_EQ(swept["sweep"][1]["root"],
            shell.root_of(sweep + "--set effort=fast --set strategy=flat --track n_h_edges=200 --out alone"));
  EXPECT_EQ(swept["instances"], 4);
  ASSERT_EQ(swept["runs"].size(), 2);
  EXPECT_EQ(swept["runs"][0]["name"], "strategy=flat");
  EXPECT_DOUBLE_EQ(swept["runs"][0]["score"],
                   (swept["sweep"][0]["score"].get<double>() + swept["sweep"][1]["score"].get<double>()) / 2);
  const int best = swept["runs"][0]["score"] >= swept["runs"][1]["score"] ? 0 : 1;
  EXPECT_EQ(swept["runs"][best]["rank"], 1);
  EXPECT_EQ(swept["leader"], swept["runs"][best]["name"]);
  EXPECT_EQ(shell.json_of("seedjudge compare s/*")["leader"], swept["leader"]);
  EXPECT_EQ(shell.json_of("seedjudge compare s"), shell.json_of("LC_ALL=C; seedjudge compare s/*"));
  EXPECT_EQ(shell.json_of(command)["sweep"][3]["ran"], 0);
}

TEST(SweptKey, RefusesABadValueBeforeAnyWork) {
  const RunShell shell;
  const std::string on_track = sweep + "--track n_h_edges=128 --out s --sweep ";
  EXPECT_EQ(code_of(shell, on_track + "effort=fast,slow"), "unknown_choice");
  EXPECT_EQ(code_of(shell, on_track + "effort=fast,fast"), "duplicate");
  EXPECT_EQ(code_of(shell, on_track + "n_h_edges=200,300"), "duplicate");
  EXPECT_EQ(code_of(shell, on_track + "efort=fast"), "unknown_setting");
  EXPECT_EQ(code_of(shell, on_track + "a=$(seq -s, 257)"), "limit_exceeded");
  EXPECT_EQ(shell.run("test -e s").status, 1);
}

TEST(Compare, VerifiesAndRanksTheFoldersOfTigRun) {
  const RunShell shell;
  shell.write("settings.json", R"({"algorithm_id": "a", "block_id": "b", "challenge_id": "c005", "player_id": "p",
                                   "track_id": "n_h_edges=300"})");
  const std::string tig = "seedjudge tig run settings.json ab --nonces 0..5 ";
  const auto greedy = shell.json_of(tig + "--solver greedy --out greedy");
  shell.run(tig + "--set effort=fast --out fast");
  const auto comparison = shell.json_of("seedjudge compare greedy fast");
  double sum = 0;
  for (const auto& result : greedy["results"]) sum += result["quality"].get<double>();
  EXPECT_DOUBLE_EQ(comparison["runs"][0]["score"], sum / 6);
  EXPECT_FALSE(comparison["runs"][0].contains("median_seconds"));
  EXPECT_EQ(comparison["winner"], "fast");
  EXPECT_EQ(comparison["runs"][1]["settings"]["effort"], "fast");
  EXPECT_TRUE(contains(shell.run("seedjudge compare greedy fast").out, "anneal-cpu effort=fast"));

  shell.run(R"(sed -i 's/"solution":"[^,]*"/"solution":"x"/' fast/2.json)");
  EXPECT_EQ(shell.json_of("seedjudge compare greedy fast")["runs"][1]["invalid"], 1);
  shell.run("rm fast/2.json");
  EXPECT_TRUE(contains(shell.json_of("seedjudge compare greedy fast")["warnings"].dump(), "fast is unfinished"));
}

}  // namespace
}  // namespace seedjudge::test
