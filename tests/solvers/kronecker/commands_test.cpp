#include "tests/support/mpirun.hpp"
#include "tests/support/sanitizers.hpp"
#include "tests/support/shell.hpp"
#include "tests/support/support.hpp"

namespace seedjudge::kronecker {
namespace {

using test::because;

using test::fails;
using test::Shell;

nlohmann::json report_of(const Shell& shell, std::string_view command) {
  const test::Outcome outcome = shell.run(concat("seedjudge ", command, " --json"));
  EXPECT_EQ(outcome.status, 0) << command << ": " << outcome.out << outcome.err;
  return outcome.json();
}

TEST(KroneckerCommands, PartitionsAreReadAsPeopleTypeThem) {
  const Shell shell;
  shell.write(
      "triples.txt",
      "\xEF\xBB\xBF# a comment\r\nLambda,mu,nu\r\n3,2 3,1,1 3,1,1\r\n\r\n[3, 2]\t[3, 1, 1]  [3 1 1] # two\r\n"
      "(3,2),(3,1^2),(3^1,1^2)\n\"3,2\",\"3,1,1\",\"3,1,1,0\"\n3, 2; 3, 1, 1; 3, 1, 1\n[[3,2],[3,1,1],[3,1,1]]\n"
      "3,2 | 3,1^{2} | (3¹1²)\n{3 2} {3 1 1} {3,1,1}\n12 1¹² 1^{12}\n4 2^2 2,2");
  const nlohmann::json report = report_of(shell, "solve kronecker --input triples.txt -o values.txt");
  EXPECT_EQ(report["values"], nlohmann::json::parse(R"(["2","2","2","2","2","2","2","2","1","1"])"));
  EXPECT_EQ(shell.read("values.txt"), "2\n2\n2\n2\n2\n2\n2\n2\n1\n1\n");
}

TEST(KroneckerCommands, AFirstTripleIsNeverTakenForAHeading) {
  const Shell shell;
  for (const char* line : {"lambda=[3,1] mu=[3,1] nu=[4]", "λ=3,1 μ=3,1 ν=4", "lambda 4 mu 4 nu 4", "λ4 μ4 ν4",
                           "Lambda,4,mu,4,nu,4", "lambda: 3,1 3,1 4"}) {
    shell.write("triples.txt", concat(line, "\n4 4 4\n"));
    EXPECT_TRUE(fails(shell.run_json("seedjudge solve kronecker --input triples.txt"), 2,
                      because(ErrorCode::bad_number, "line 1")))
        << line;
  }
}

TEST(KroneckerCommands, CsvColumnsAreFoundByTheirNames) {
  const Shell shell;
  shell.write("triple.txt", "3,2,1 4,2 4,1,1");
  const auto hash_of = [&](const char* file) {
    return report_of(shell, concat("generate kronecker --input ", file))["instance_hash"];
  };
  for (const char* table : {"g,nu,lambda,mu\n2,\"4,1,1\",\"[3,2,1]\",[4,2]", "lambda;value;μ;ν\n3,2,1;2;4,2;4,1,1",
                            ",lambda,mu,nu,g\n0,\"(3, 2, 1)\",\"(4, 2)\",\"(4, 1, 1)\",2.0",
                            "Mu\tLambda\tNu\tG\tnote\n4,2\t3,2,1\t4,1,1\t2\t7"}) {
    shell.write("table.csv", table);
    EXPECT_EQ(hash_of("table.csv"), hash_of("triple.txt")) << table;
    EXPECT_EQ(shell.run("seedjudge verify kronecker --input triple.txt --solution table.csv").status, 0) << table;
  }
  shell.write("table.csv", "g,lambda,mu,nu\n2,3,2,1,4,2,4,1,1");
  EXPECT_TRUE(fails(shell.run_json("seedjudge solve kronecker --input table.csv"), 2,
                    because(ErrorCode::count_mismatch, "line 2", "9")));
}

TEST(KroneckerCommands, BadInstancesAreNamed) {
  const Shell shell;
  for (const auto& [line, cause] : std::vector<std::pair<std::string, test::Cause>>{
           {"3,1 2,2 2,1", because(ErrorCode::dimension_mismatch, "[2,1]", "3", "[3,1]", "4")},
           {"1,3 2,2 4", because(ErrorCode::inconsistent, "3", "1")},
           {"41 41 41", because(ErrorCode::limit_exceeded, "40")},
           {"1^99999999999 4 4", because(ErrorCode::limit_exceeded, "40")},
           {"3,1 2,2", because(ErrorCode::bad_syntax, "three partitions")},
           {"4 4 4 4", because(ErrorCode::bad_syntax, "three partitions")},
           {"[3,1 2,2 4", because(ErrorCode::inconsistent)},
           {"4 4 [4", because(ErrorCode::bad_syntax, "not closed")},
           {"[[[[[[[[[4", because(ErrorCode::limit_exceeded, "8")},
           {"[3,1) 4 4", because(ErrorCode::bad_syntax, "not opened")},
           {"[3,1] [] [2,2] [4]", because(ErrorCode::bad_syntax, "0")},
           {"1^{4 4 4", because(ErrorCode::bad_syntax, "^{")},
           {"1⁹⁹⁹⁹⁹⁹⁹⁹⁹⁹⁹⁹ 4 4", because(ErrorCode::limit_exceeded, "40")},
           {"[3,1]' [3,1]' [4]", because(ErrorCode::bad_number)},
           {"5,-1 4 4", because(ErrorCode::bad_number, "'-1 4 4'")},
           {"3,,1 4 4", because(ErrorCode::missing_value)},
           {"0 0 0", because(ErrorCode::bad_syntax, "0")}}) {
    shell.write("bad.txt", concat("4 4 4\n", line));
    const test::Outcome outcome = shell.run("seedjudge solve kronecker --input bad.txt --json");
    EXPECT_TRUE(fails(outcome, 2, cause));
    EXPECT_TRUE(test::contains(outcome.err, "bad.txt, line 2: "));
  }
  EXPECT_TRUE(fails(shell.run_json("echo 4 4 4 | seedjudge solve kronecker --input - --track n=5"), 2,
                    because(ErrorCode::dimension_mismatch, "5")));
  EXPECT_TRUE(fails(shell.run_json("seedjudge solve kronecker --input /dev/null"), 2, because(ErrorCode::empty_file)));
  EXPECT_TRUE(
      fails(shell.run_json("seedjudge solve kronecker --track n=41"), 2, because(ErrorCode::out_of_range, "40")));
  EXPECT_TRUE(fails(shell.run_json("seedjudge solve kronecker --track n=9,m=4"), 2,
                    because(ErrorCode::missing_seed, "--seed")));
  EXPECT_TRUE(fails(shell.run_json("seedjudge solve kronecker --track n=12,bands=1..2"), 2,
                    because(ErrorCode::bad_value, "0..1")));
  EXPECT_TRUE(fails(shell.run_json("seedjudge generate kronecker --track n=36 -o char_table_n36.bin"), 2,
                    because(ErrorCode::overflow, "int64")));
}

TEST(KroneckerCommands, AFileOfALaterVersionIsRefusedByItsVersion) {
  const Shell shell;
  const std::string cause = "line 1: the format's version is 2; this program reads version 1";
  for (const char* text : {"kronecker-table/2 n=5", "Kronecker-Block/2 4 1"})
    EXPECT_TRUE(fails(shell.run(concat("echo ", text, " | seedjudge solve kronecker --input - --json")), 2,
                      because(ErrorCode::unsupported_version, "line 1", "2", "1")));
  for (const char* text : {"kronecker-summary/2", "kronecker-summary/2 packed"})
    EXPECT_TRUE(fails(shell.run(concat("echo ", text, " | seedjudge verify kronecker --track n=5 --solution - >&2")), 1,
                      cause));
}

TEST(KroneckerCommands, InstancesAndSolutionsSurviveEveryFormat) {
  const Shell shell;
  shell.write("list.txt", "3,1 2,2 2,1,1\n3,2,1 3,2,1 3,2,1\n");
  for (const char* instance :
       {"--track n=7", "--track n=15,rows=4,bands=1", "--track n=9,m=3 --seed s", "--input list.txt"}) {
    const nlohmann::json made = report_of(shell, concat("generate kronecker ", instance, " -o instance"));
    for (const char* name : {"answer", "answer.txt", "answer.csv.gz"}) {
      const nlohmann::json solved = report_of(shell, concat("solve kronecker ", instance, " -o ", name));
      const nlohmann::json verified = report_of(shell, concat("verify kronecker --input instance --solution ", name));
      EXPECT_EQ(verified["instance_hash"], made["instance_hash"]) << instance;
      EXPECT_EQ(verified["solution_hash"], solved["solution_hash"]) << instance << ' ' << name;
      EXPECT_TRUE(
          fails(shell.run(concat("zcat -f ", name,
                                 " | head -c -3 | seedjudge verify kronecker --input instance --solution - >&2")),
                1, "REJECTED"));
    }
  }
}

TEST(KroneckerCommands, CsvListsTheNonZeroCoefficientsAndIsCheckedValueByValue) {
  const Shell shell;
  report_of(shell, "solve kronecker --track n=2 -o two.csv");
  EXPECT_EQ(shell.read("two.csv"), "lambda,mu,nu,g\n\"[2]\",\"[2]\",\"[2]\",1\n\"[2]\",\"[1,1]\",\"[1,1]\",1\n");
  report_of(shell, "solve kronecker --track n=6 -o six.csv");
  const auto edited = [&](std::string_view script) {
    return shell.run(concat("sed '", script, "' six.csv | seedjudge verify kronecker --track n=6 --solution - >&2"));
  };
  EXPECT_TRUE(fails(edited("s/,5$/,6/"), 1, "[3,2,1] [3,2,1] [3,2,1] is 5, not 6"));
  EXPECT_EQ(edited("s/$/,/; $a,,,,").status, 0);  // As a spreadsheet may save it.
  EXPECT_EQ(edited("1s/lambda,mu,nu/λ,μ,ν/").status, 0);
  for (const char* script : {"3s/1$//", "3s/,1$//", "3s/[][]//g; 3s/1$//", "2s/1$//"})
    EXPECT_TRUE(fails(edited(script), 1, "expected three partitions and their coefficient")) << script;
  EXPECT_TRUE(fails(edited("2d"), 1, "[6] [6] [6] is 1, not 0"));
  EXPECT_TRUE(fails(edited("2p"), 1, "line 3: [6] [6] [6] is listed twice"));
  EXPECT_TRUE(fails(edited("2s/6/7/g"), 1, "is not in the table"));
}

TEST(KroneckerCommands, CsvIsProvedWhateverTheSample) {
  const Shell shell;
  report_of(shell, "solve kronecker --track n=12 -o n12.csv");
  const nlohmann::json report = report_of(shell, "verify kronecker --track n=12 --solution n12.csv --recount 1");
  EXPECT_EQ(report["evidence"]["nonzero"], "proved");
  EXPECT_EQ(report["evidence"]["sum_identities"], "squares and by_degree hold modulo 2^64");
}

TEST(KroneckerCommands, ATableTooLargeForCsvIsRefusedBeforeItIsSolved) {
  const Shell shell;
  for (const char* folder : {"", " --out run"})
    EXPECT_TRUE(fails(shell.run(concat("timeout 60 seedjudge solve kronecker --json --track n=40 -o x.CSV.gz", folder)),
                      2, because(ErrorCode::bad_output_name, "640")));
}

TEST(KroneckerCommands, SolversGiveUpAtTheTimeLimit) {
  const Shell shell;
  shell.write("list.txt", "3,1 2,2 2,1,1\n");
  for (const char* job : {"--track n=30 --solver cpu", "--track n=30 --solver reference", "--track n=30 --out run",
                          "--track n=30,m=64 --seed s", "--input list.txt"})
    EXPECT_TRUE(fails(shell.run(concat("timeout 60 seedjudge solve kronecker --json --time-limit 0.000001 ", job)), 1,
                      because(ErrorCode::time_limit)))
        << job;
  EXPECT_EQ(report_of(shell, "solve kronecker --track n=8 --time-limit 1000")["metrics"]["nonzero"], 995);
}

TEST(KroneckerCommands, ABinaryBlockMayBeginAsGzipDoes) {
  const Shell shell;
  shell.write("block.txt", "kronecker-block/1 20 1\n7,5,4,2,2 6,6,3,2,2,1 5,5,4,3,3\n");
  for (const char* name : {"block.bin", "block.bin.gz"}) {
    report_of(shell, concat("solve kronecker --input block.txt -o ", name));
    EXPECT_EQ(report_of(shell, concat("verify kronecker --input block.txt --solution ", name))["metrics"]["max"],
              "232223");
  }
  EXPECT_TRUE(shell.read("block.bin").starts_with("\x1f\x8b"));
}

TEST(KroneckerCommands, TheTrackOfABlockKeepsItsRowLimit) {
  EXPECT_EQ(report_of(Shell{}, "generate kronecker --track n=9,m=4,rows=3 --seed s")["track"], "n=9,m=4,rows=3");
  EXPECT_EQ(report_of(Shell{}, "generate kronecker --track n=9,m=4,rows=9 --seed s")["track"], "n=9,m=4");
}

TEST(KroneckerCommands, PublishedFilesOfFewRowsGoPastTheLimitOfWholeTables) {
  SKIP_UNDER_SANITIZERS(test::too_slow);
  const Shell shell;
  report_of(shell, "generate kronecker --track n=36,rows=2 -o few.bin");
  EXPECT_EQ(shell.read("few.bin").size(), 19 * 17977 * 8);
  EXPECT_EQ(report_of(shell, "generate kronecker --input few.bin")["track"], "n=36,rows=2");
}

TEST(KroneckerCommands, PublishedFilesAreExportedAndCheckedOnImport) {
  const Shell shell;
  report_of(shell, "generate kronecker --track n=20 -o char_table_n20.bin");
  report_of(shell, "generate kronecker --track n=20 -o z_inv_n20.bin");
  report_of(shell, "generate kronecker --track n=20,rows=3 -o few.bin");
  EXPECT_EQ(shell.read("char_table_n20.bin").size(), 3'145'032);
  EXPECT_EQ(report_of(shell, "generate kronecker --input z_inv_n20.bin --input char_table_n20.bin")["track"], "n=20");
  EXPECT_EQ(report_of(shell, "solve kronecker --input few.bin")["track"], "n=20,rows=3");

  const auto imported = [&](const std::string& table, const std::string& z_inv) {
    shell.write("table.bin", table);
    shell.write("z.bin", z_inv);
    return shell.run("seedjudge solve kronecker --input table.bin --input z.bin --json");
  };
  const std::string table = shell.read("few.bin");
  const std::string z_inv = shell.read("z_inv_n20.bin");
  const auto flipped = [](std::string bytes, std::size_t at) { return bytes[at] ^= 1, bytes; };
  EXPECT_TRUE(fails(imported(flipped(table, 8 * (2 * 627 - 1)), z_inv), 2,
                    because(ErrorCode::inconsistent, "18", "[19,1]", "19")));
  EXPECT_TRUE(fails(imported(flipped(shell.read("char_table_n20.bin"), std::size_t{8} * 5), z_inv), 2,
                    because(ErrorCode::inconsistent, "row 0", "column 5", "is 0")));
  EXPECT_TRUE(fails(imported(table.substr(0, table.size() - 8), z_inv), 2, because(ErrorCode::count_mismatch, "S_20")));
  EXPECT_TRUE(
      fails(imported(table, flipped(z_inv, 8 + 3)), 2, because(ErrorCode::inconsistent, "z.bin", "entry 1", "[19,1]")));
  EXPECT_TRUE(fails(imported(table, z_inv.substr(0, 800)), 2, because(ErrorCode::count_mismatch, "627")));
  EXPECT_TRUE(fails(shell.run_json("seedjudge solve kronecker --input z_inv_n20.bin"), 2,
                    because(ErrorCode::missing_argument, "char_table")));
}

TEST(KroneckerCommands, ALongJobSurvivesAKillAndRefusesADamagedCheckpoint) {
  const Shell shell;
  const std::string job = "solve kronecker --track n=22 --recount 1 --threads 1 --out run";
  shell.run(
      concat("seedjudge ", job, " &\n",
             "while kill -0 $! && ! grep -q '\"unit\"' run/journals/*.jsonl; do sleep 0.002; done; kill -9 $!; wait"));
  const nlohmann::json resumed = report_of(shell, job);
  EXPECT_LT(resumed["ran"], resumed["finished"]);
  EXPECT_EQ(resumed["solution_hash"], report_of(shell, "solve kronecker --track n=22 --recount 1")["solution_hash"]);

  shell.run("sed -i '0,/^nonzero/s//NONZERO/' $(grep -l 'bands=0[.]' run/journals/*.solutions)");
  EXPECT_TRUE(fails(shell.run_json(concat("seedjudge ", job)), 2, because(ErrorCode::run_damaged, "--repair")));
  const nlohmann::json repaired = report_of(shell, concat(job, " --repair"));
  EXPECT_EQ(repaired["ran"], 1);
  EXPECT_EQ(repaired["root"], resumed["root"]);
}

TEST(KroneckerCommands, ATableSpreadOverMpiRanksHasTheRootOfOneRun) {
  const Shell shell;
  SKIP_WITHOUT_MPIRUN(shell);
  const std::string job = "solve kronecker --track n=20 --out ";

  const test::Outcome spread = shell.run(concat(test::mpirun, "-n 3 seedjudge ", job, "spread"));

  ASSERT_EQ(spread.status, 0) << spread.err;
  EXPECT_EQ(shell.run("ls spread/journals/*.jsonl | wc -l").out, "3\n");
  EXPECT_EQ(report_of(shell, "audit spread").at("root"), report_of(shell, job + "single").at("root"));
}

TEST(KroneckerGpu, AListIsReportedOnTheCpu) {
  SKIP_WITHOUT_GPU();
  const test::Outcome outcome =
      Shell{}.run("unset CUDA_VISIBLE_DEVICES; echo 4 4 4 | seedjudge solve kronecker --input - --solver gpu --json");
  EXPECT_EQ(outcome.json().at("device"), "cpu");
}

}  // namespace
}  // namespace seedjudge::kronecker
