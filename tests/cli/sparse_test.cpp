#include <cmath>

#include "challenges/sparse/files/files.hpp"
#include "tests/support/sanitizers.hpp"
#include "tests/support/shell.hpp"
#include "tests/support/support.hpp"

namespace seedjudge::test {
namespace {

sparse::Matrix triples_in(const std::filesystem::path& file) {
  ThreadPool threads{1};
  return to_coo(sparse::read_inputs(std::vector{file}, sparse::Precision::f64, threads).at(0), threads);
}

const std::string banner = "%%MatrixMarket matrix coordinate real general\n";
const std::string upper_triangle = banner + "2 2 3\n1 1 1\n1 2 2\n2 2 3\n";

void expect_the_listed_cases(const std::string& options) {
  const auto folder = std::filesystem::absolute("tests/challenges/sparse/cases");
  const auto cases = nlohmann::json::parse(std::ifstream{folder / "cases.json"});
  ASSERT_EQ(cases.size(), 15U);
  for (const auto& one : cases) {
    SCOPED_TRACE(one.at("why").get<std::string>());
    std::string command = concat("solve ", one.at("challenge").dump(), " --json -o out.mtx ", options);
    for (const std::string input : one.at("inputs")) command += concat(" --input '", (folder / input).native(), '\'');
    const auto& expected = one.at("expect");
    const Shell shell;

    const Outcome outcome = shell.run("unset CUDA_VISIBLE_DEVICES; seedjudge " + command);

    ASSERT_EQ(outcome.status, expected.at("exit")) << outcome.err;
    if (expected.contains("names")) {
      EXPECT_TRUE(fails(outcome, 2, cause_in(expected)));
      continue;
    }
    const sparse::Matrix result = triples_in(shell / "out.mtx");
    nlohmann::json found{
        {"exit", 0}, {"rows", result.rows}, {"cols", result.cols}, {"entries", nlohmann::json::array()}};
    for (sparse::Index at = 0; at < result.entries; ++at)
      found["entries"].push_back({result.row_index[at] + 1, result.columns[at] + 1, result.values_as<double>()[at]});
    EXPECT_EQ(found, expected);
  }
}

TEST(MatrixCases, EachEndsAsListed) {
  expect_the_listed_cases("--solver reference --device cpu");
  expect_the_listed_cases("--solver cpu --device cpu");
}

TEST(GpuMatrixCases, EachEndsAsListed) {
  SKIP_WITHOUT_GPU();
  expect_the_listed_cases("--solver gpu");
}

TEST(RealMatrices, HaveThePublishedSizesAndNorms) {
  const auto folder = std::filesystem::absolute(external_data("sparse/data"));
  SKIP_WITHOUT_FILE(folder);
  const auto all = nlohmann::json::parse(std::ifstream{"tests/challenges/sparse/real_matrices.json"});
  ASSERT_EQ(all.size(), 16U);
  for (const auto& item : all.items()) {
    SCOPED_TRACE(item.key());
    const auto& expected = item.value();
    const auto& product = expected.at("product");
    const std::string input = concat(" --json --input '", (folder / item.key()).native(), '\'');
    const Shell shell;

    const auto transposed = shell.run("seedjudge solve transpose -o t.sjm" + input).json();
    const auto multiplied =
        shell.run(concat("seedjudge solve spgemm -o c.sjm", input, product.at("of") == "A*At" ? " --input t.sjm" : ""))
            .json();

    for (const char* size : {"rows", "cols", "nnz"}) EXPECT_EQ(transposed.at("instance").at(size), expected.at(size));
    for (const char* size : {"products", "nnz"}) EXPECT_EQ(multiplied.at("metrics").at(size), product.at(size));
    const sparse::Matrix t = triples_in(shell / "t.sjm");
    EXPECT_EQ(std::count(t.values_as<double>(), t.values_as<double>() + t.entries, 0.0), expected.at("explicit_zeros"));
    const sparse::Matrix c = triples_in(shell / "c.sjm");
    double squares = 0;
    for (const double value : std::span{c.values_as<double>(), c.entries}) squares += value * value;
    EXPECT_NEAR(std::sqrt(squares) / product.at("frobenius").get<double>(), 1, 1e-9);
  }
}

TEST(SeededProduct, IsVerifiedFromFilesWithASeedThatReplays) {
  const Shell shell;
  const std::string instance = " spgemm --track family=random,rows=30,inner=20,cols=10,density=0.2 --seed a ";
  const auto solved = shell.run(concat("seedjudge solve", instance, "--json -o c.mtx")).json();
  const std::string seed = solved.at("evidence").at("verifier_seed");
  shell.run(concat("seedjudge generate", instance, "-o ab.sjm; for f in a b; do seedjudge generate", instance,
                   "--track write=$f -o $f.mtx; done"));

  for (const char* inputs : {"--input ab.sjm", "--input a.mtx --input b.mtx --track precision=f32"}) {
    const auto verified =
        shell.run(concat("seedjudge verify spgemm --json --solution c.mtx --verifier-seed ", seed, ' ', inputs)).json();
    for (const char* field : {"valid", "instance_hash", "solution_hash"})
      EXPECT_EQ(verified.at(field), solved.at(field));
    EXPECT_EQ(verified.at("evidence").at("verifier_seed"), seed);
    EXPECT_EQ(verified.at("evidence").at("check"), "random_projection");
  }
  EXPECT_TRUE(fails(shell.run_json("seedjudge generate -o both.mtx" + instance), 2,
                    because(ErrorCode::unsupported, "write=a", "write=b")));
}

TEST(SeededProduct, IsRejectedForANanInItsFile) {
  const Outcome outcome = Shell{}.run(
      "set -- spgemm --track family=uniform,n=9 --seed a; seedjudge solve $@ -o - | sed '4s/[^ ]*$/nan/' |"
      " seedjudge verify $@ --solution - --json");
  EXPECT_EQ(outcome.status, 1);
  EXPECT_EQ(outcome.json().at("where").at("line"), 4);
}

TEST(SeededProduct, IsRefusedWithItsSizeIfItCannotFitInMemory) {
  SKIP_UNDER_SANITIZERS(memory_cap);
  EXPECT_TRUE(fails(Shell{}.run_json("ulimit -v 1000000; seedjudge solve spgemm --threads 1 --device cpu --seed a"
                                     " --track family=dense,rows=20000,inner=1"),
                    3, because(ErrorCode::out_of_memory, "3200080004")));
}

TEST(SeededProduct, NeedsMemoryForItsEntriesAndNotForEachMultiplication) {
  SKIP_UNDER_SANITIZERS(memory_cap);
  // The result has 24 MB, and the multiplications would have 140 MB.
  const Outcome outcome = Shell{}.run(
      "seedjudge solve spgemm --threads 1 --device cpu --seed a --track family=stencil,g=30 --memory-limit 64M");
  EXPECT_EQ(outcome.status, 0) << outcome.out << outcome.err;
}

TEST(MatrixAnswer, MayBeInAnyOrderButNotRepeatAPosition) {
  const Shell shell;
  shell.write("a.mtx", upper_triangle);
  const auto verify = [&](const char* challenge, const char* lines) {
    shell.write("c.mtx", banner + lines);
    return shell.run(concat("seedjudge verify ", challenge, " --input a.mtx --solution c.mtx --json"));
  };
  EXPECT_EQ(verify("spgemm", "2 2 3\n2 2 9\n1 2 8\n1 1 1\n").status, 0);
  EXPECT_EQ(verify("transpose", "2 2 3\n2 2 3\n2 1 2\n1 1 1\n").status, 0);
  for (const auto& [outcome, row] : {std::pair{verify("spgemm", "2 2 4\n1 2 8\n2 2 9\n1 1 1\n1 2 0\n"), 1},
                                     std::pair{verify("transpose", "2 2 4\n2 2 3\n1 1 1\n2 1 2\n2 2 0\n"), 2}}) {
    EXPECT_EQ(outcome.status, 1);
    EXPECT_EQ(outcome.json().at("code"), "columns_out_of_order");
    EXPECT_EQ(outcome.json().at("where").at("row"), row);
    EXPECT_EQ(outcome.json().at("where").at("column"), 2);
  }
}

TEST(MatrixAnswer, OfAnotherPrecisionIsRejectedWithAHint) {
  const Shell shell;
  shell.write("a.mtx", upper_triangle);
  shell.run("seedjudge solve spgemm --input a.mtx --track precision=f32 -o c.sjm");
  const std::string verify = "seedjudge verify spgemm --input a.mtx --solution c.sjm --json";
  EXPECT_TRUE(contains(shell.run(verify).out, "they must be f64, unless you pass --track precision=f32"));
  EXPECT_EQ(shell.run(verify + " --track precision=f32").status, 0);
}

class ShortOfMemory : public testing::Test {
 protected:
  void SetUp() override { SKIP_UNDER_SANITIZERS(memory_cap); }

  /// With 450 MB of address space.
  [[nodiscard]] Outcome run(std::string_view arguments) const {
    return shell.run(concat("ulimit -v 450000; seedjudge ", arguments, " --threads 1"));
  }

  Shell shell;
};

TEST_F(ShortOfMemory, AnAnswerOfHugeDimensionsIsRejected) {
  using namespace sparse;
  ThreadPool threads{1};
  shell.write("a.mtx", upper_triangle);
  shell.write("huge.mtx", banner + "268435456 268435456 0\n");
  write_matrices({Matrix{Shape{Layout::coo, Precision::f64, max_dimension, max_dimension}}}, shell / "huge.sjm",
                 threads);
  for (const char* challenge : {"spgemm", "transpose"})
    for (const char* file : {"huge.mtx", "huge.sjm"}) {
      const Outcome outcome = run(concat("verify ", challenge, " --json --input a.mtx --solution ", file));
      ASSERT_EQ(outcome.status, 1) << outcome.err;
      EXPECT_EQ(outcome.json().at("code"), "wrong_shape");
    }
}

TEST_F(ShortOfMemory, ConversionsAreRefusedWithTheirSize) {
  for (const char* solver : {"cpu", "reference"})
    EXPECT_TRUE(fails(
        run(concat(
            "solve spgemm --device cpu --seed a --track family=dense,rows=6500,inner=1 --set result=coo --solver ",
            solver, " --json")),
        3, because(ErrorCode::out_of_memory, "507026004")));
  EXPECT_TRUE(fails(run("solve transpose --device cpu --seed a --track family=dense,rows=6500,precision=f64 --json"), 3,
                    because(ErrorCode::out_of_memory, "f64", "338000000")));
}

TEST_F(ShortOfMemory, BenchKeepsItsTimesWithoutACopyRateOrALaterInstance) {
  const Outcome outcome =
      run("bench transpose --device cpu --seed a --track family=dense --sweep rows=10,20000 --json");
  ASSERT_EQ(outcome.status, 1) << outcome.err;
  const auto results = outcome.json().at("results");
  EXPECT_TRUE(results.at(0).contains("gb_per_s"));
  EXPECT_FALSE(results.at(0).contains("copy_share"));
  EXPECT_TRUE(contains(results.at(1).at("track"), "rows=20000"));
  EXPECT_TRUE(contains(results.at(1).at("reason"), "needs 1600000000 bytes"));
}

}  // namespace
}  // namespace seedjudge::test
