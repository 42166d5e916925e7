#include "challenges/registry.hpp"
#include "tests/support/shell.hpp"

namespace seedjudge::test {
namespace {

using Names = std::vector<std::string>;

TEST(New, WritesTheVeryExampleForEachChallengeAndLanguage) {
  const Shell shell;
  for (const AnyChallenge* challenge : all_challenges()) {
    for (const auto& [language, suffix] : {std::pair{"cpp", ".cpp"}, {"cuda", ".cu"}, {"python", ".py"}}) {
      const std::string file = concat(challenge->name(), suffix);
      const auto example = std::filesystem::current_path() / "examples" / language / file;
      const Outcome outcome = shell.run(concat("rm -rf s && seedjudge new solver ", challenge->name(), " s --language ",
                                               language, " && cmp s/", file, " '", example.native(), "'"));
      EXPECT_EQ(outcome.status, 0) << outcome.err;
      EXPECT_TRUE(contains(outcome.out, concat(" solve ", challenge->name(), " --track ")));
    }
  }
}

TEST(New, WritesOnlyWhatTheSolverNeeds) {
  const auto files_of = [](const char* words) {
    return Shell{}.run(concat("seedjudge new solver --json ", words)).json().at("files").get<Names>();
  };
  EXPECT_EQ(files_of("Hypergraph s"), (Names{"CMakeLists.txt", "hypergraph.cpp"}));
  EXPECT_EQ(files_of("hypergraph s --language Python"), Names{"hypergraph.py"});
  EXPECT_EQ(files_of("spgemm s --language python"), (Names{"sjm.py", "spgemm.py"}));
}

TEST(New, WritesASolverFolderOfEachKind) {
  const auto files_of = [](const char* words) {
    return Shell{}.run(concat("seedjudge new solver --json ", words)).json().at("files").get<Names>();
  };
  EXPECT_EQ(files_of("spgemm s --kind program"), (Names{"sjm.py", "solver.ini", "spgemm.py"}));
  EXPECT_EQ(files_of("census s --kind library --language cuda"),
            (Names{"gpu.cuh", "solver.cu", "solver.ini", "sweep.h"}));
  EXPECT_EQ(files_of("hypergraph s --language rust"), (Names{"seedjudge.rs", "solver.ini", "solver.rs"}));
  EXPECT_EQ(files_of("transpose s --kind function"), (Names{"solver.ini", "solver.py"}));
  EXPECT_EQ(files_of("transpose s --kind linked"), files_of("transpose s"));
}

TEST(New, ListsTheCombinationsThatExist) {
  const Shell shell;
  const Outcome outcome = shell.run_json("seedjudge new solver spgemm s --kind library --language rust");
  EXPECT_TRUE(
      fails(outcome, 2,
            because(ErrorCode::unsupported, "--kind library --language cuda\n  --kind program --language python\n")));
  EXPECT_EQ(shell.names().size(), 1U);
}

TEST(New, JoinsACommandThatGoesOnInTheNextLine) {
  EXPECT_TRUE(contains(Shell{}.run("seedjudge new solver transpose s --language python").out,
                       " --binary --exec 'python3 transpose.py {instance} {solution}'\n"));
}

TEST(New, TellsCMakeWhereTheProgramIsInstalled) {
  const Shell shell;
  shell.run(R"sh(mkdir -p 'a "$b"/bin' && cp "$(command -v seedjudge)" a*/bin
    a*/bin/seedjudge new challenge 'c/d e')sh");
  EXPECT_TRUE(contains(shell.read("c/d e/CMakeLists.txt"), R"cmake(/a \"\$b\""))cmake"));
}

TEST(New, NamesAChallengeAfterItsFolder) {
  const Shell shell;
  for (const char* language : {"cpp", "python", "c"}) {
    const Outcome outcome = shell.run(concat("seedjudge new challenge '", language, "/Bin Packing/' --language ",
                                             language, " && ! grep -rPi 'salesman|(?<!0-1 )knapsack' ", language));
    EXPECT_EQ(outcome.status, 0) << outcome.out << outcome.err;
  }
  EXPECT_TRUE(contains(shell.read("cpp/Bin Packing/bin-packing.hpp"), R"(name = "bin-packing";)"));
  EXPECT_TRUE(contains(shell.read("c/Bin Packing/challenge.ini"), "\nname = bin-packing\n"));
  EXPECT_TRUE(contains(shell.read("python/Bin Packing/solver/solver.ini"), "challenge = bin-packing\n"));
}

TEST(New, LeavesAFolderAloneUnlessItIsEmpty) {
  const Shell shell;
  EXPECT_TRUE(fails(shell.run_json("seedjudge new challenge ."), 2, because(ErrorCode::output_would_overwrite, "'.'")));
  EXPECT_TRUE(
      fails(shell.run_json("seedjudge new challenge path.hgr"), 2, because(ErrorCode::not_a_folder, "path.hgr")));
  EXPECT_TRUE(fails(shell.run_json("seedjudge new challenge ''"), 2, because(ErrorCode::file_error)));
  EXPECT_EQ(shell.names().size(), 1U);
  EXPECT_EQ(shell.run("mkdir empty && seedjudge new challenge empty").status, 0);
}

TEST(New, ExplainsBadUsageAndWritesNothing) {
  const Shell shell;
  EXPECT_TRUE(
      fails(shell.run_json("seedjudge new"), 2, because(ErrorCode::missing_argument, "new solver CHALLENGE DIR")));
  EXPECT_TRUE(fails(shell.run_json("seedjudge new solver s"), 2,
                    because(ErrorCode::missing_argument, "new solver CHALLENGE DIR")));
  EXPECT_TRUE(fails(shell.run_json("seedjudge new solvr hypergraph s"), 2,
                    because(ErrorCode::unknown_command, "did you mean 'solver'")));
  EXPECT_TRUE(fails(shell.run_json("seedjudge new solver hypergrap s"), 2,
                    because(ErrorCode::unknown_challenge, "did you mean 'hypergraph'")));
  EXPECT_TRUE(fails(shell.run_json("seedjudge new solver hypergraph s --language cobol"), 2,
                    because(ErrorCode::unknown_choice, "'cobol'")));
  EXPECT_TRUE(
      fails(shell.run_json("seedjudge new challenge s --language cuda"), 2, because(ErrorCode::unsupported, "python")));
  EXPECT_TRUE(
      fails(shell.run_json("seedjudge new challenge Hypergraph"), 2, because(ErrorCode::duplicate, "built-in")));
  EXPECT_EQ(shell.names().size(), 1U);
}

}  // namespace
}  // namespace seedjudge::test
