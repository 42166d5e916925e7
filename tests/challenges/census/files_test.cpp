#include "challenges/census/files/published_files.hpp"
#include "tests/challenges/census/support.hpp"
#include "tests/support/mpirun.hpp"
#include "tests/support/shell.hpp"
#include "tests/support/support.hpp"
#include "verifier/census/rainbow.hpp"

namespace seedjudge::census {
namespace {

using test::because;

using namespace std::string_literals;
using test::fails;
using test::Shell;

TEST(CensusFiles, InstancesAndSolutionsComeBackAsTheyWent) {
  const test::Scratch folder;
  const Context context = two_threads();
  for (const Instance& instance :
       {make("size=tiny,start=5,count=999"), make("n=5,k=6,witnesses=all"), make("n=7"), make("n=7,k=15"),
        make("n=7,least=3"), Census::shard(make("n=8"), {1, 3}), Census::shard(make("n=16,k=60,count=1"), {0, 2}),
        Instance{GraphList{}}, Instance{GraphList{from_graph6("C~"), from_graph6("@"), from_graph6("Cl")}}}) {
    Census::write_instance(instance, folder / "instance", context);
    const Instance loaded = Census::load({}, std::vector{folder / "instance"}, context);
    EXPECT_EQ(Census::describe(loaded, context).hash, Census::describe(instance, context).hash);
    EXPECT_EQ(track_of(loaded), track_of(instance));

    const Solution solution = solve(instance);
    Census::write_solution(solution, folder / "solution", context);
    const Solution read = Census::read_solution(loaded, folder / "solution", context);
    EXPECT_EQ(hash_of(read), hash_of(solution));
    EXPECT_EQ(code_of(judge(loaded, read)), "valid");
  }
}

TEST(CensusFiles, TheBinaryLayoutsAreThePublishedOnes) {
  const test::Scratch folder;
  const Graph graph = Family::whole(4, 3).graph_at(12);
  write_witness_file({{4, 3}, {{graph, {3, 0, 1}}}}, folder / "w.bin");
  write_residue_file(std::vector{graph}, folder / "residue.bin");

  EXPECT_EQ(folder.read("w.bin"), "\1\0\0\0\0\0\0\0\3\0\0\0\4\0\0\0\x26\0\0\0\0\0\0\0\3\0\1"s);
  EXPECT_EQ(folder.read("residue.bin"), "\1\0\0\0\0\0\0\0\x0c\0\0\0\0\0\0\0"s);
}

TEST(CensusFiles, ThePublishedWitnessesHold) {
  for (const auto& [vertices, edges, classes] : {std::tuple{13, 47, 11461}, {14, 55, 52}}) {
    const Instance instance = make(concat("n=", vertices, ",k=", edges));
    const std::string file = concat("results/census/n", vertices, vertices == 13 ? ".txt.gz" : ".txt");
    const auto list = std::get<ClassList>(Census::read_solution(instance, file, two_threads()));
    EXPECT_EQ(list.graphs.size(), classes);
    for (const auto& [graph, colours] : list.graphs)
      ASSERT_TRUE(graph.vertices == vertices && graph.edge_count() == edges && !find_colouring_fault(graph, colours));
  }
}

TEST(CensusCommands, AWitnessFileHoldsEveryLabelledGraphWhateverTheMethod) {
  const Shell shell;
  for (const std::string writer : {"n=6,k=11", "n=6,k=11,method=sweep", "n=6,k=11,witnesses=all"}) {
    ASSERT_EQ(shell.run("seedjudge solve census -o w.bin --track " + writer + " && sha256sum -c w.bin.sha256").status,
              0);
    EXPECT_EQ(shell.read("w.bin").size(), 16 + 360 * (8 + 11));
    for (const std::string reader : {"--track n=6", "--track n=6,k=11,method=sweep", "--input w.bin"}) {
      const auto report = shell.run("seedjudge verify census --json --solution w.bin " + reader).json();
      EXPECT_EQ(report["valid"], true) << report;
      EXPECT_EQ(report["metrics"][reader == "--input w.bin" ? "colourable" : "labelled"], 360);
    }
  }
}

TEST(CensusCommands, DamagedBinaryFilesAreRefused) {
  const Shell shell;
  shell.run("seedjudge solve census --track n=5 -o w.bin");
  std::string bytes = shell.read("w.bin");
  shell.write("cut.bin", bytes.substr(0, 100));
  shell.write("long.bin", bytes + "x");
  shell.write("huge.bin", "\xff\xff\xff\xff\xff\xff\xff\xff" + bytes.substr(8));
  shell.write("fewer.bin", static_cast<char>(59) + bytes.substr(1, bytes.size() - 16));
  bytes.back() ^= 1;
  shell.write("w.bin", bytes);
  const auto verify = [&](const std::string& rest) {
    return shell.run("seedjudge verify census --track n=5,k=7" + rest);
  };

  EXPECT_TRUE(
      fails(shell.run_json("seedjudge solve census --input cut.bin"), 2, because(ErrorCode::truncated, "60", "5")));
  EXPECT_TRUE(
      fails(shell.run_json("seedjudge solve census --input huge.bin"), 2, because(ErrorCode::truncated, "huge.bin")));
  EXPECT_TRUE(
      fails(shell.run_json("seedjudge solve census --input long.bin"), 2, because(ErrorCode::trailing_data, "1")));
  EXPECT_TRUE(fails(shell.run_json("seedjudge solve census --input w.bin"), 2,
                    because(ErrorCode::checksum_mismatch, "256", "w.bin")));
  EXPECT_TRUE(contains(verify(" --solution w.bin").out, "does not match"));
  EXPECT_TRUE(contains(verify(" --solution fewer.bin").out, "has 60 labellings, of which 59 are listed"));
  EXPECT_EQ(verify(",method=sweep --solution fewer.bin --json").json()["code"], "wrong_count");
  EXPECT_TRUE(fails(shell.run_json("mv w.bin.sha256 SHA256SUMS; seedjudge solve census --input w.bin"), 2,
                    because(ErrorCode::checksum_mismatch, "SHA-256")));
  EXPECT_TRUE(fails(shell.run_json("seedjudge solve census --input fewer.bin --track sums=SHA256SUMS"), 2,
                    because(ErrorCode::checksum_mismatch, "SHA256SUMS", "fewer.bin")));
}

TEST(CensusCommands, AFileOfALaterVersionIsRefusedByItsVersion) {
  const Shell shell;
  const std::string cause = "line 1: the format's version is 2; this program reads version 1";

  EXPECT_TRUE(fails(shell.run("echo census-instance 2 sweep | seedjudge solve census --input - --json"), 2,
                    because(ErrorCode::unsupported_version, "line 1", "2", "1")));
  EXPECT_TRUE(
      fails(shell.run("echo census-solution 2 | seedjudge verify census --track n=5 --solution - >&2"), 1, cause));
}

TEST(CensusCommands, SettleAResidueFile) {
  const Shell shell;
  shell.run(
      "seedjudge generate census --track n=5,k=7,method=sweep -o e810_n5_k7_r0_residue.bin; cp e810*.bin residue.bin");
  const auto report = shell.run("seedjudge solve census --json --input e810_n5_k7_r0_residue.bin").json();

  EXPECT_EQ(report["metrics"]["colourable"], 60);
  EXPECT_EQ(report["metrics"]["refuted"], 60);
  EXPECT_TRUE(fails(shell.run_json("seedjudge solve census --input residue.bin"), 2,
                    because(ErrorCode::missing_setting, "--track n=...,k=...")));
  EXPECT_TRUE(fails(shell.run_json("seedjudge solve census --input residue.bin --track n=5,k=8"), 2,
                    because(ErrorCode::out_of_range, "45")));
}

TEST(CensusCommands, NoListOfHashesIsSilentlyPassedOver) {
  const Shell shell;
  shell.run("seedjudge solve census --track n=5 -o 'a  b.bin'; seedjudge solve census --track n=4 -o w.bin");
  const auto read = [&](const std::string& before, const std::string& rest) {
    return shell.run_json(before + "; seedjudge solve census --input " + rest);
  };

  EXPECT_EQ(read("cp a*.bin new.bin; cp a*.sha256 new.bin.sha256", "new.bin").status, 0);
  EXPECT_TRUE(fails(read("cp w.bin new.bin", "new.bin"), 2,
                    because(ErrorCode::checksum_mismatch, "new.bin.sha256", "new.bin")));
  EXPECT_TRUE(fails(read(": > new.bin.sha256", "new.bin"), 2,
                    because(ErrorCode::checksum_mismatch, "new.bin.sha256", "new.bin")));
  EXPECT_EQ(read("sha256sum --tag *.bin > SHA256SUMS; rm *.sha256", "a*.bin --track sums=SHA256SUMS").status, 0);
  EXPECT_TRUE(fails(read("cp w.bin a*.bin", "a*.bin"), 2, because(ErrorCode::checksum_mismatch, "SHA-256")));
  EXPECT_TRUE(
      fails(read("true", "<(echo Cl) --track sums=SHA256SUMS"), 2, because(ErrorCode::not_a_file, "SHA256SUMS")));
}

TEST(CensusFiles, ACountThatBeginsAsGzipDoesIsACount) {
  const test::Scratch folder;
  const GraphList graphs(0x8b1f, Family::whole(9, 23).graph_at(1'000'000));
  for (const std::string name : {"residue.bin", "residue.bin.gz"}) {
    write_residue_file(graphs, folder / name);
    EXPECT_TRUE(read_residue_file(folder / name, {9, 23}) == graphs);
  }
}

TEST(CensusCommands, ARunOnAResidueFileCanBeAudited) {
  const Shell shell;
  shell.run(
      "seedjudge generate census --track n=5,k=7,method=sweep -o e810_n5_k7_r0_residue.bin; cp e810*.bin residue.bin;"
      "sha256sum *.bin > sums");
  for (const std::string input : {"e810*.bin", "e810*.bin --track sums=sums", "residue.bin --track n=5,k=7"}) {
    const auto audit = shell
                           .run("rm -rf run; seedjudge solve census --out run --input " + input +
                                " > /dev/null && seedjudge audit run --json")
                           .json();
    EXPECT_EQ(audit.at("metrics").at("colourable"), 60) << audit;
  }
}

// The time limit would end any solving with another status.
TEST(CensusCommands, AWitnessFileThatCannotBeWrittenIsRefusedBeforeSolving) {
  const Shell shell;
  shell.write("mixed.g6", "C~\nCl\n");
  const std::string command = "seedjudge solve census --time-limit 0.000001 -o w.bin ";

  EXPECT_TRUE(fails(shell.run_json(command + "--track size=large --seed 1"), 2, because(ErrorCode::unsupported, "11")));
  EXPECT_TRUE(fails(shell.run_json(command + "--track n=12 --out run"), 2, because(ErrorCode::unsupported, "11")));
  EXPECT_TRUE(fails(shell.run_json(command + "--track n=10,k=20,method=sweep"), 2,
                    because(ErrorCode::limit_exceeded, "16777216")));
  EXPECT_TRUE(
      fails(shell.run_json(command + "--input mixed.g6"), 2, because(ErrorCode::unsupported, "vertices", "edges")));
}

TEST(CensusCommands, SolversStopAtTheTimeLimit) {
  const Shell shell;
  shell.run("seedjudge generate census --track n=6,k=10,method=sweep -o list.g6");
  for (const char* solver : {"reference", "cpu"})
    for (const char* instance : {"--track size=small --seed 1", "--track n=9", "--input list.g6"})
      EXPECT_TRUE(
          fails(shell.run_json(concat("seedjudge solve census --time-limit 0.000001 --solver ", solver, ' ', instance)),
                1, because(ErrorCode::time_limit)));
}

TEST(CensusCommands, JudgeAUsersOwnColouring) {
  const Shell shell;
  shell.write("square.g6", "\xef\xbb\xbf>>graph6<<Cl\r\n\r\n");
  shell.write("bad.g6", "Cl\nClx\n");
  const auto verify = [&](const std::string& colours) {
    return shell.run("echo '" + colours + "' | seedjudge verify census --input square.g6 --solution - --json").json();
  };

  EXPECT_EQ(verify("[0, 1, 2, 3]")["valid"], true);
  EXPECT_EQ(verify("Cl\t0 1 2 0")["where"]["cycle"], "0-1-2-3");
  EXPECT_EQ(verify("Uncolourable")["code"], "wrongly_refuted");
  EXPECT_EQ(verify("0 1 2 259")["code"], "malformed_solution");
  EXPECT_TRUE(fails(shell.run_json("seedjudge solve census --input bad.g6"), 2,
                    because(ErrorCode::bad_syntax, "bad.g6", "line 2")));
}

TEST(Sparse6, GivesTheGraphsOfGraph6AndReadsBackAsItIsWritten) {
  EXPECT_EQ(to_graph6(from_graph6(":Cda")), "Cl");
  EXPECT_EQ(to_sparse6(from_graph6("C~")), ":CcKI");
  Random random{1};
  for (int vertices = 1; vertices <= max_vertices; ++vertices)
    for (int trial = 0; trial < 200; ++trial) {
      const Graph graph = random_graph(vertices, random.below(std::min(pairs_of(vertices), trial) + 1), random);
      ASSERT_EQ(from_graph6(to_sparse6(graph)), graph) << to_graph6(graph);
    }
}

TEST(Sparse6, IsRefusedUnlessTheGraphIsSimple) {
  for (const auto& [text, cause] : {std::pair{":AF", because(ErrorCode::bad_syntax, "loop", "vertex 0")},
                                    {":Ab", because(ErrorCode::bad_syntax, "0-1", "twice")},
                                    {":C~~~", because(ErrorCode::bad_syntax, "past")},
                                    {":P", because(ErrorCode::limit_exceeded, "16")},
                                    {"&C?", because(ErrorCode::bad_syntax, "digraph6")}})
    EXPECT_TRUE(matches(error_of<InputError>([text = text] { from_graph6(text); }), cause));
}

TEST(CensusCommands, ReadAndWriteSparse6) {
  EXPECT_EQ(
      Shell{}.run("printf '>>sparse6<<:Cda\\nC~' | seedjudge generate census --input - -o a.s6 >&2; cat a.s6").out,
      ":Cda\n:CcKI\n");
}

TEST(CensusCommands, WriteGraph6AndSvg) {
  const Shell shell;
  shell.run("for name in a.g6 a.svg; do seedjudge solve census --track n=4 -o $name; done");

  EXPECT_EQ(from_graph6(trim(shell.read("a.g6")).substr(0, 2)).edge_count(), 5);
  EXPECT_EQ(shell.run("grep -c '<line' a.svg").out, "5\n");
}

TEST(CensusCommands, AKilledRunResumesToTheSameSolution) {
  const Shell shell;
  const std::string command = "seedjudge solve census --track size=small,count=1000000 --seed 1 --recount 1 --json";
  const auto killed = shell.run(command +
                                " --threads 1 --out run & for try in {1..2000}; do\n"
                                "grep -rqs '^chunk' run && break; sleep 0.01; done; kill -9 $!; wait $!");

  EXPECT_EQ(killed.status, 128 + 9);
  EXPECT_EQ(shell.run(command + " --out run").json().at("solution_hash"),
            shell.run(command).json().at("solution_hash"));
}

TEST(CensusCommands, AJobSpreadOverMpiRanksHasTheRootOfOneRun) {
  for (const char* track : {"n=9", "n=7,f=4,m=16,j=8 --seed s"}) {
    const Shell shell;
    SKIP_WITHOUT_MPIRUN(shell);
    const std::string job = concat("seedjudge solve census --json --track ", track, " --out ");

    const test::Outcome spread = shell.run(concat(test::mpirun, "-n 3 ", job, "spread"));

    ASSERT_EQ(spread.status, 0) << spread.err;
    EXPECT_EQ(shell.run("ls spread/journals/*.jsonl | wc -l").out, "3\n");
    EXPECT_EQ(shell.run("seedjudge audit spread --json").json().at("root"),
              shell.run(job + "single").json().at("root"));
  }
}

TEST(CensusCommandsOnGpu, EachNamesTheDeviceThatDidTheWork) {
  SKIP_WITHOUT_GPU();
  for (const auto& [track, device] : {std::pair{"n=6", "cpu"}, {"n=6,k=11,method=sweep", "gpu"}}) {
    const Shell shell;
    const std::string job = concat(" census --json --solver gpu --track ", track);
    const auto report_of = [&](const char* command) {
      return shell.run(concat("unset CUDA_VISIBLE_DEVICES; seedjudge ", command, job)).json();
    };

    EXPECT_EQ(report_of("solve").at("device"), device);
    EXPECT_EQ(report_of("solve --out long").at("device"), device);
    EXPECT_EQ(report_of("solve --out long").at("device"), device) << "with no shard left to do";
    EXPECT_EQ(report_of("run --nonces 0..1 --out batch").at("machine").at("device"), device);
    EXPECT_EQ(report_of("bench --repeats 2").at("results").at(0).at("device"), device);
  }
}

}  // namespace
}  // namespace seedjudge::census
