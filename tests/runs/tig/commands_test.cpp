#include <sstream>

#include "runs/tig/commitment.hpp"
#include "runs/tig/solution_string.hpp"
#include "tests/support/shell.hpp"

namespace seedjudge::test {
namespace {

std::string settings_with(std::string_view challenge, std::string_view track) {
  return concat(R"({"player_id": "é", "block_id": "b", "algorithm_id": "a", "challenge_id": ")", challenge,
                R"(", "track_id": ")", track, "\"}");
}

class TigShell : public Shell {
 public:
  TigShell() { write("s.json", settings_with("c005", "n_h_edges=500")); }
};

const std::string greedy_run = "seedjudge tig run s.json r --solver greedy ";

TEST(TigSeed, IsTheSameForSettingsInlineOrInAFileHoweverItWasSaved) {
  const TigShell shell;
  EXPECT_EQ(shell
                .run(R"(seedjudge tig seed '{"algorithm_id":"","block_id":"","challenge_id":"c005","player_id":"",
    "track_id":"n_h_edges=10000"}' rand_hash 1337)")
                .out,
            "a809404d70334bc5f862f07bf55131837f8fc4026202afdfc8b5286af4d65777\n");
  const std::string seed = shell.run("seedjudge tig seed \"$(cat s.json)\" '' 7").out;
  ASSERT_EQ(seed.size(), 65);
  for (const char* saved :
       {"cat s.json", R"(printf '\xef\xbb\xbf'; sed 's/,/,\r\n/g' s.json)", "iconv -f utf-8 -t utf-16 s.json",
        R"(printf '\xfe\xff'; iconv -f utf-8 -t utf-16be s.json)"})
    EXPECT_EQ(shell.run(concat('(', saved, ") > saved.JSON; seedjudge tig seed saved.JSON '' 007")).out, seed) << saved;
}

TEST(TigVerify, PrintsTheQualityThatVerifyFindsForTheSameSeed) {
  const TigShell shell;
  const auto solved = shell
                          .run(
                              "seedjudge solve hypergraph --track n_h_edges=500 --seed $(seedjudge tig seed s.json r 3)"
                              " --solver greedy -o parts --json")
                          .json();
  std::istringstream parts{shell.read("parts")};
  const tig::Output output{3, tig::encode_solution(hypergraph::Partition(std::istream_iterator<unsigned>{parts}, {}))};
  shell.write("3.json", output.json());
  shell.write("string", output.solution + '\n');
  const std::string line = concat("quality: ", solved["quality"].dump(), '\n');

  for (const char* solution : {"3.json", "- < string", "\"$(cat string)\"", "3.json --ptx absent.ptx --gpu 5"}) {
    const Outcome outcome = shell.run(concat("seedjudge tig verify s.json r 3 ", solution));
    EXPECT_EQ(outcome.status, 0) << solution;
    EXPECT_EQ(outcome.out, line);
    EXPECT_EQ(outcome.err, "");
  }
  const std::string verbose = shell.run("seedjudge tig verify s.json r 3 3.json --verbose").out;
  EXPECT_TRUE(verbose.starts_with("partition: [") && verbose.ends_with("]\n" + line)) << verbose;
  EXPECT_EQ(shell.run("seedjudge tig verify s.json r 3 3.json --json").json()["quality"], solved["quality"]);
}

TEST(TigVerify, RejectsWithTigsLineAndNothingOnStandardOutput) {
  const TigShell shell;
  for (const std::string& solution : {tig::encode_solution({}), std::string{"[0,1]"}, std::string{}}) {
    const Outcome outcome = shell.run(concat("seedjudge tig verify s.json r 0 '", solution, "' --verbose"));
    EXPECT_EQ(outcome.status, 1);
    EXPECT_EQ(outcome.out, "");
    EXPECT_TRUE(outcome.err.starts_with("Verification error: Invalid solution")) << outcome.err;
  }
}

TEST(TigVerify, HasTigsExitStatuses) {
  const TigShell shell;
  const auto verify = [&](std::string_view rest) { return shell.run_json(concat("seedjudge tig verify ", rest)); };
  const auto with = [&](const std::string& settings) { return verify(concat('\'', settings, "' r 0 x")); };
  EXPECT_TRUE(fails(with(settings_with("c099", "n_h_edges=500")), 101,
                    because(ErrorCode::unknown_challenge, "'c099'", "c005")));
  for (const auto& [track, code] : {std::pair{"N_H_EDGES=500", ErrorCode::bad_value},
                                    {"n_h_edges=500,", ErrorCode::bad_value},
                                    {"n_h_edges=", ErrorCode::bad_syntax},
                                    {"n_h_edges=99999999999", ErrorCode::out_of_range}})
    EXPECT_TRUE(fails(with(settings_with("c005", track)), 1, because(code, "n_h_edges"))) << track;
  EXPECT_TRUE(fails(with("{}"), 1, because(ErrorCode::missing_value, "'algorithm_id'")));
  EXPECT_TRUE(fails(with(R"({"algorithm_id": 1})"), 1, because(ErrorCode::bad_json, "'algorithm_id'", "string")));
  EXPECT_TRUE(fails(with(R"({"algorithm_id": "a", "algorithm_id": "b"})"), 1,
                    because(ErrorCode::bad_json, "'algorithm_id'", "once")));
  EXPECT_TRUE(fails(with("{\n\n oops}"), 1, because(ErrorCode::bad_json, "SETTINGS", "line 3")));
  EXPECT_TRUE(fails(verify("absent.json r 0 x"), 1, because(ErrorCode::file_not_found, "absent.json")));
  EXPECT_TRUE(fails(verify("s.json r 0 s.json"), 1, because(ErrorCode::missing_value, "'solution'")));
  EXPECT_TRUE(fails(verify("s.json r 0 - < /dev/zero"), 1, because(ErrorCode::limit_exceeded, "25165824")));
  EXPECT_TRUE(fails(verify("s.json r 0"), 2, because(ErrorCode::missing_argument, "tig verify")));
  EXPECT_TRUE(
      fails(verify("s.json r 18446744073709551616 x"), 2, because(ErrorCode::bad_number, "'18446744073709551616'")));
  EXPECT_TRUE(fails(verify("s.json r 0 x --out dir"), 2, because(ErrorCode::conflicting_options, "--out", "tig run")));
  EXPECT_TRUE(
      fails(shell.run_json("seedjudge tig verfy"), 2, because(ErrorCode::unknown_command, "did you mean 'verify'")));
}

TEST(TigRun, WritesOutputsThatVerifyAndCommitsToThem) {
  const TigShell shell;
  const auto report = shell.run(greedy_run + "--nonces 0..5 --bundle-size 3 --out a --json").json();
  std::vector<Digest> leaves;
  std::vector<std::int64_t> qualities;
  for (int nonce = 0; nonce < 6; ++nonce) {
    const std::string file = concat("a/", nonce, ".json");
    qualities.push_back(report["results"][nonce]["quality"]);
    EXPECT_EQ(shell.run(concat("seedjudge tig verify s.json r ", nonce, ' ', file)).out,
              concat("quality: ", qualities.back(), '\n'));
    EXPECT_EQ(shell.read(file), nlohmann::json::parse(shell.read(file)).dump());
    leaves.push_back(tig::Output::from_file(shell / file).leaf());
  }
  EXPECT_EQ(report["merkle_root"], merkle_root(leaves, tig::hash_pair)->hex());
  std::sort(qualities.begin() + 3, qualities.end());
  EXPECT_EQ(report["bundles"][1]["median"], qualities[4]);
  EXPECT_EQ(shell.run(greedy_run + "--nonces 0..5 --out b --threads 5 --json").json()["merkle_root"],
            report["merkle_root"]);

  const auto proof = shell.run("seedjudge tig proof a 4").json();
  EXPECT_EQ(proof["leaf"].dump(), shell.read("a/4.json"));
  EXPECT_EQ(proof["branch"], tig::branch_text(merkle_branch(leaves, 4, tig::hash_pair)));
  EXPECT_TRUE(fails(shell.run_json("cp a/3.json a/4.json; seedjudge tig proof a 4"), 2,
                    because(ErrorCode::checksum_mismatch, "4.json")));
}

TEST(TigRun, ResumesAndSolvesAgainWhatIsMissingOrDamaged) {
  const TigShell shell;
  const std::string run = greedy_run + "--nonces 0..4 --out a --json";
  const auto first = shell.run(run).json();
  const Outcome outcome = shell.run("rm a/1.json; truncate -s 50 a/2.json; cp a/0.json a/3.json; " + run);
  EXPECT_TRUE(fails(outcome, 0, "solving nonce 2 again"));
  const auto second = outcome.json();
  EXPECT_EQ(second["merkle_root"], first["merkle_root"]);
  for (int nonce = 0; nonce < 5; ++nonce) {
    EXPECT_EQ(second["results"][nonce].contains("resumed"), nonce == 0 || nonce == 4);
    EXPECT_EQ(second["results"][nonce]["quality"], first["results"][nonce]["quality"]);
  }
}

TEST(TigRun, VerifiesWhatItResumesAndScoresAnInvalidNonceLowest) {
  const TigShell shell;
  ASSERT_EQ(shell.run(greedy_run + "1 --out a").status, 0);
  shell.write("a/1.json", tig::Output{1, tig::encode_solution({})}.json());
  const Outcome outcome = shell.run(greedy_run + "1 --out a --json");
  EXPECT_EQ(outcome.status, 1);
  EXPECT_EQ(outcome.json()["bundles"][0]["median"], -10'000'000);
  EXPECT_FALSE(outcome.json().contains("merkle_root"));
}

TEST(TigRun, TakesAnExternalSolverAndLeavesAnEmptyPartitionIfItFails) {
  const TigShell shell;
  shell.write("deal.sh", R"(for ((node = 0; node < $2; ++node)); do echo $((node % 64)); done > "$1")");
  const std::string run = "seedjudge tig run s.json r 0 --no-sandbox ";
  const auto dealt = shell.run(run + "--json --out a --exec 'bash deal.sh {solution} {nodes}'").json();
  EXPECT_EQ(shell.run("seedjudge tig verify s.json r 0 a/0.json").out,
            concat("quality: ", dealt["results"][0]["quality"].dump(), '\n'));
  EXPECT_TRUE(fails(shell.run_json("seedjudge audit a"), 2, because(ErrorCode::not_a_run, "TIG")));
  EXPECT_TRUE(fails(shell.run_json("echo >> deal.sh; " + run + "--out a --exec 'bash deal.sh {solution} {nodes}'"), 2,
                    because(ErrorCode::different_job, "solver")));
  const Outcome failed = shell.run(run + "--output b --exec 'echo last gasp >&2; exit 3'");
  EXPECT_EQ(failed.status, 1);
  EXPECT_TRUE(contains(failed.out, "| last gasp"));
  EXPECT_EQ(tig::decode_solution(tig::Output::from_file(shell / "b/0.json").solution), hypergraph::Partition{});
}

TEST(TigRun, RefusesAFolderOfAnotherJobAndBrokenBundles) {
  const TigShell shell;
  ASSERT_EQ(shell.run(greedy_run + "0 --out a").status, 0);
  EXPECT_TRUE(fails(shell.run_json("seedjudge tig run s.json other 0 --solver greedy --out a"), 2,
                    because(ErrorCode::different_job, "rand_hash")));
  EXPECT_TRUE(
      fails(shell.run_json("seedjudge tig run s.json r 0 --out a"), 2, because(ErrorCode::different_job, "solver")));
  EXPECT_TRUE(fails(shell.run_json(greedy_run + "0 --out ."), 2, because(ErrorCode::output_would_overwrite)));
  EXPECT_TRUE(fails(shell.run_json(greedy_run + "--nonces 0..4 --bundle-size 2 --out a"), 2,
                    because(ErrorCode::conflicting_options, "5", "2")));
  EXPECT_TRUE(
      fails(shell.run_json(greedy_run + "--nonces 0..100000 --out a"), 2, because(ErrorCode::out_of_range, "100000")));
}

TEST(TigRun, TakesAListOfNoncesWhichHasNoTree) {
  const TigShell shell;
  const auto some = shell.run(greedy_run + "--nonces 7,0..1,4 --bundle-size 2 --out some --json").json();
  shell.run(greedy_run + "--nonces 0..7 --out all");

  EXPECT_EQ(shell.run("ls some").out, "0.json\n1.json\n4.json\n7.json\njob.json\n");
  EXPECT_EQ(shell.read("some/7.json"), shell.read("all/7.json"));
  EXPECT_EQ(some["results"][3]["nonce"], "7");
  EXPECT_EQ(some["bundles"][1]["first_nonce"], "4");
  EXPECT_FALSE(some.contains("merkle_root"));
  EXPECT_TRUE(fails(shell.run_json("seedjudge solve hypergraph --input path.hgr --track parts=2 -o some/4.json"), 2,
                    because(ErrorCode::output_would_overwrite, "some")));
}

}  // namespace
}  // namespace seedjudge::test
