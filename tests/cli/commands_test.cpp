#include "tests/support/shell.hpp"
#include "tests/support/support.hpp"

namespace seedjudge::test {
namespace {

const std::string tiny_seeded = " hypergraph --track n_h_edges=128 --seed hypergraph/128/0 ";
const std::string bisect_path = " hypergraph --input path.hgr --track parts=2 ";

TEST(Generate, PrintsTigsInstance) {
  const Outcome outcome = Shell{}.run("seedjudge generate" + tiny_seeded + "| sha256sum");
  EXPECT_EQ(outcome.out, "60b4142943ef824ea11c3a93f44993cd8b0c3eee195a034db43c7cff437987d4  -\n");
}

TEST(Generate, KeepsTheHashesOfAnInstanceThatIsWrittenAndReadBack) {
  const Shell shell;
  const auto seeded = shell.run("seedjudge generate" + tiny_seeded + "--json -o g.hgr.gz").json();
  const auto reread = shell
                          .run(
                              "gunzip g.hgr.gz && seedjudge generate hypergraph --json --input g.hgr --track "
                              "parts=64,max_part_weight=2")
                          .json();
  const auto other_rules = shell.run("seedjudge generate hypergraph --json --input g.hgr --track parts=2").json();
  EXPECT_EQ(seeded.at("instance").at("baseline"), 323);
  EXPECT_EQ(reread.at("instance_hash"), seeded.at("instance_hash"));
  EXPECT_NE(other_rules.at("instance_hash"), seeded.at("instance_hash"));
  EXPECT_EQ(other_rules.at("instance").at("hypergraph_hash"), seeded.at("instance").at("hypergraph_hash"));
}

TEST(Generate, DerivesAnotherInstanceFromANonce) {
  const Shell shell;
  const std::string generate = "seedjudge generate hypergraph --track n_h_edges=128 --seed ";
  const std::string derived = shell.run(generate + "0 --nonce 7").out;
  EXPECT_EQ(derived, shell.run(generate + "4330b99b51a7daa55ead66e1ab42943117c28513a80d2fc945b6a57d2ff4eb3f").out);
  EXPECT_NE(derived, shell.run(generate + "0").out);
}

TEST(Generate, ConvertsAMetisGraphWithoutATrack) {
  const Shell shell;
  shell.write("a b.GRAPH", "4 3\n2\n1 3\n2 4\n3\n");
  EXPECT_EQ(shell.run("seedjudge generate hypergraph --track format=metis --input - < a*").out, shell.read("path.hgr"));
  EXPECT_EQ(shell.run("gzip a* && seedjudge generate hypergraph --input a*").out, shell.read("path.hgr"));
  EXPECT_TRUE(fails(shell.run_json("seedjudge generate hypergraph --input path.hgr -o x.graph"), 2,
                    because(ErrorCode::bad_output_name, "x.graph", ".hgr")));
}

TEST(Generate, TakesTheNumberOfPartsFromAList) {
  const Outcome outcome = Shell{}.run("seedjudge generate hypergraph --input path.hgr --track shares=3:1 -o x --json");
  EXPECT_EQ(outcome.json().at("track"), "parts=2,epsilon=0.03,shares=3:1");
}

TEST(Solve, WritesASolutionThatVerifiesWithTheSameHashesAndScores) {
  const Shell shell;
  const auto solved = shell.run("seedjudge solve" + tiny_seeded + "--json --solver greedy -o p").json();
  const auto verified = shell.run("seedjudge --json verify" + tiny_seeded + "--threads 3 --solution p").json();
  EXPECT_EQ(solved.at("valid"), true);
  EXPECT_EQ(solved.at("format"), 1);
  EXPECT_EQ(solved.at("device"), "cpu");
  EXPECT_EQ(solved.at("track"), "n_h_edges=128");
  EXPECT_EQ(solved.at("metrics").at("baseline"), 323);
  for (const char* step : {"generate", "solve", "verify"}) EXPECT_TRUE(solved.at("seconds").contains(step));
  for (const char* key : {"valid", "quality", "metrics", "instance_hash", "solution_hash"})
    EXPECT_EQ(verified.at(key), solved.at(key)) << key;
}

TEST(Solve, PipesFromGzipAndIntoVerify) {
  const Outcome outcome =
      Shell{}.run("gzip < path.hgr | seedjudge solve hypergraph --input - --track parts=2 -o - | seedjudge verify" +
                  bisect_path + "--solution /dev/stdin");
  EXPECT_EQ(outcome.status, 0) << outcome.err;
  EXPECT_TRUE(outcome.out.starts_with("VALID  hypergraph parts=2,epsilon=0.03, quality -")) << outcome.out;
}

TEST(Verify, ChecksFixedNodesGivenEitherWay) {
  const Shell shell;
  shell.write("fix", "1\n-1\n-1\n-1\n");
  shell.write("p", "0\n0\n1\n1\n");
  for (const char* option : {"--input fix", "--track fixed=fix"}) {
    const Outcome outcome = shell.run("seedjudge verify" + bisect_path + "--json --solution p " + option);
    EXPECT_EQ(outcome.status, 1);
    EXPECT_EQ(outcome.json().at("valid"), false);
    EXPECT_EQ(outcome.json().at("reason"), "node 1 is in part 0; it is fixed in part 1");
    EXPECT_EQ(outcome.json().at("where").at("node"), 1);
  }
}

TEST(Verify, RejectsAMalformedSolutionAndNamesTheLine) {
  const Outcome outcome = Shell{}.run("printf '0\\nx\\n' | seedjudge verify" + bisect_path + "--solution -");
  EXPECT_EQ(outcome.status, 1);
  EXPECT_TRUE(contains(outcome.out, "REJECTED  hypergraph parts=2,epsilon=0.03: standard input, line 2: "));
}

TEST(Verify, AgreesWithThePublishedBisectionOfARealCircuit) {
  const auto data = absolute(external_data("hypergraph/data"));
  SKIP_WITHOUT_FILE(data / "ibm01.hgr");
  const auto verify = [&](const char* limit) {
    return Shell{}
        .run(concat(
            "cd \"", data.native(),
            "\"; seedjudge verify hypergraph --json --input ibm01.hgr --solution ibm01.k2.ub2.part --track parts=2,",
            limit))
        .json();
  };
  EXPECT_EQ(verify("ubfactor=2").at("quality"), -203);
  EXPECT_EQ(verify("epsilon=0.03").at("instance").at("max_part_weight"), 6567);
  EXPECT_TRUE(contains(verify("epsilon=0.02").at("reason"), "has weight 6533; the limit is 6503"));
}

TEST(List, ShowsTracksKeysAndSolvers) {
  const Shell shell;
  for (const char* name : {"n_h_edges=200000", "ubfactor", "solver greedy"})
    EXPECT_TRUE(contains(shell.run("seedjudge list").out, name));
  EXPECT_EQ(shell.run("seedjudge list hypergraph --json").json().at("challenges").at(0).at("tracks").size(), 5U);
}

TEST(Help, ShowsExamplesForEveryCommand) {
  const Shell shell;
  for (const std::string command : {"list", "generate", "solve", "verify"}) {
    const Outcome outcome = shell.run("seedjudge " + command + " --help");
    EXPECT_EQ(outcome.status, 0);
    EXPECT_TRUE(contains(outcome.out, "Examples:\n  seedjudge " + command));
    EXPECT_TRUE(contains(shell.run("seedjudge --help").out, "\n  seedjudge " + command));
  }
  EXPECT_TRUE(shell.run("seedjudge --version").out.starts_with("seedjudge 0."));
}

TEST(Help, LeadsWithTheMainJob) {
  const Shell shell;
  EXPECT_TRUE(contains(shell.run("seedjudge solve --help").out, "Examples:\n  seedjudge solve hypergraph "));
  EXPECT_TRUE(contains(shell.run("seedjudge --help").out, "\n  seedjudge new solver hypergraph "));
  EXPECT_TRUE(contains(shell.run("seedjudge --help").out, "\n  seedjudge submit hypergraph "));
  EXPECT_TRUE(fails(shell.run_json("seedjudge solve"), 2, because(ErrorCode::missing_argument, "hypergraph")));
}

TEST(Usage, SuggestsTheNameThatWasMeant) {
  const Shell shell;
  EXPECT_TRUE(fails(shell.run_json("seedjudge slove"), 2, because(ErrorCode::unknown_command, "did you mean 'solve'")));
  EXPECT_TRUE(
      fails(shell.run_json("seedjudge --verison"), 2, because(ErrorCode::unknown_option, "did you mean '--version'")));
  EXPECT_TRUE(fails(shell.run_json("seedjudge solve hypergrahp"), 2,
                    because(ErrorCode::unknown_challenge, "did you mean 'hypergraph'")));
  for (const auto& [typed, meant] :
       {std::pair{"--sede=1", because(ErrorCode::unknown_option, "did you mean '--seed'")},
        {"--solver gredy", because(ErrorCode::unknown_solver, "did you mean 'greedy'")},
        {"--track epsilom=1", because(ErrorCode::unknown_setting, "did you mean 'epsilon'")},
        {"--track objective=cat", because(ErrorCode::unknown_choice, "did you mean 'cut'")},
        {"--device cuu", because(ErrorCode::unknown_choice, "did you mean 'cpu'")}})
    EXPECT_TRUE(fails(shell.run_json("seedjudge solve" + bisect_path + typed), 2, meant));
}

TEST(Usage, NamesWhatIsWrongWithTheCommandLine) {
  const Shell shell;
  for (const auto& [options, cause] :
       {std::pair{"--threads 0", because(ErrorCode::out_of_range, "--threads", "'0'")},
        {"--time-limit nan", because(ErrorCode::out_of_range, "--time-limit", "'nan'")},
        {"--nonce -1", because(ErrorCode::bad_number, "--nonce", "'-1'")},
        {"--seed a --seed b", because(ErrorCode::duplicate, "--seed")},
        {"--seed --json", because(ErrorCode::missing_argument, "--seed")},
        {"--seed", because(ErrorCode::missing_argument, "'--seed'")},
        {"stray", because(ErrorCode::unexpected_argument, "'stray'")},
        {"--set nonsense=1", because(ErrorCode::unknown_setting, "'nonsense'")},
        {"--track n_h_edges=128", because(ErrorCode::conflicting_options, "--input")},
        {"--input absent", because(ErrorCode::file_not_found, "absent")},
        {"--input - --track fixed=-", because(ErrorCode::conflicting_options, "standard input")},
        {"-o ./path.hgr", because(ErrorCode::output_would_overwrite, "path.hgr", "an input")},
        {"-o no/folder", because(ErrorCode::file_not_found, "no/folder")},
        {"--json -o /dev/stdout", because(ErrorCode::conflicting_options, "--json")}})
    EXPECT_TRUE(fails(shell.run_json("seedjudge solve" + bisect_path + options), 2, cause)) << options;
  EXPECT_TRUE(fails(shell.run_json("seedjudge"), 2, because(ErrorCode::unknown_command, "Usage:")));
  EXPECT_TRUE(fails(shell.run_json("seedjudge solve hypergraph --track n_h_edges=128"), 2,
                    because(ErrorCode::missing_seed, "--seed")));
  EXPECT_TRUE(
      fails(shell.run_json("seedjudge verify" + bisect_path), 2, because(ErrorCode::missing_argument, "--solution")));
}

TEST(Json, GivesAnErrorsCodeAndItsFileAndLineIfTheyAreKnown) {
  const Shell shell;
  shell.write("bad.hgr", "2 3\n1 2\n2 x\n");
  const auto fields_of = [&](const std::string& options) {
    nlohmann::json json = shell.run("seedjudge generate hypergraph --json " + options).json();
    EXPECT_EQ(json.erase("error"), 1);
    return json.dump();
  };
  EXPECT_EQ(fields_of("--input bad.hgr"), R"({"code":"bad_number","file":"bad.hgr","format":1,"line":3})");
  EXPECT_EQ(fields_of("--input absent"), R"({"code":"file_not_found","file":"absent","format":1})");
  EXPECT_EQ(fields_of("--track n_h_edges=128"), R"({"code":"missing_seed","format":1})");
}

TEST(Json, IsOneObjectEvenForAnErrorAboutBytesThatAreNotUtf8) {
  const Outcome outcome = Shell{}.run("seedjudge solve hypergraph --json --track parts=2 --input 'a\xff'");
  EXPECT_EQ(outcome.status, 2);
  EXPECT_EQ(outcome.json().at("file"), "a\xef\xbf\xbd");
  EXPECT_TRUE(contains(outcome.json().at("error"), "a\xef\xbf\xbd"));
}

}  // namespace
}  // namespace seedjudge::test
