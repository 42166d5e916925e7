#include "challenges/kronecker/table/products.hpp"
#include "tests/challenges/kronecker/examples.hpp"
#include "tests/support/sanitizers.hpp"

namespace seedjudge::kronecker {
namespace {

void expect_known_totals(std::string_view solver, int largest_n) {
  for (const auto& item : known()["totals"].items()) {
    if (std::stoi(item.key()) > largest_n) continue;
    const auto answer = std::get<TableAnswer>(solved(generated(concat("n=", item.key())), solver));
    EXPECT_EQ(answer.job.layout->partitions().size(), item.value()["partitions"]) << item.key();
    EXPECT_EQ(answer.nonzero(), item.value()["nonzero"]) << item.key();
    EXPECT_EQ(decimal(answer.max), item.value()["max"].dump()) << item.key();
  }
}

void expect_known_values(std::string_view solver, int largest_n) {
  ListJob list;
  std::vector<std::string> expected;
  for (const nlohmann::json& value : known()["values"]) {
    if (value["n"] > largest_n) continue;
    list.triples.push_back({shape(value["lambda"]), shape(value["mu"]), shape(value["nu"])});
    expected.push_back(value["g"]);
  }
  const auto answer = std::get<Coefficients>(solved(list, solver));
  for (std::size_t at = 0; at < expected.size(); ++at) EXPECT_EQ(decimal(answer.values[at]), expected[at]);
}

Solution merged_from(const Instance& whole, std::size_t count, std::string_view solver) {
  std::vector<Solution> pieces(count);
  std::vector<const Solution*> pointers(count);
  for (std::size_t index = 0; index < count; ++index) {
    pieces[index] = solved(Kronecker::shard(whole, {index, count}), solver);
    pointers[index] = &pieces[index];
  }
  return Kronecker::merge(whole, pointers);
}

TEST(KroneckerSolvers, TheReferenceGivesTheKnownFigures) {
  expect_known_totals("reference", 10);
  expect_known_values("reference", 20);
}

TEST(KroneckerSolvers, TheCpuGivesTheKnownTotals) { expect_known_totals("cpu", 20); }

TEST(KroneckerSolvers, TheCpuGivesEveryKnownValue) {
  SKIP_UNDER_SANITIZERS(test::too_slow);
  expect_known_values("cpu", max_n);
}

TEST(KroneckerSolvers, TheCpuGivesTheReferencesBytes) {
  for (const char* track :
       {"n=1", "n=2", "n=9", "n=12,rows=1", "n=14,rows=3", "n=11,rows=6", "n=12,bands=1", "n=13,m=7"})
    EXPECT_EQ(hash_of(solved(generated(track))), hash_of(solved(generated(track), "reference"))) << track;
}

TEST(KroneckerSolvers, InstructionsAndThreadsChangeNothing) {
  ThreadPool one{1};
  for (const char* track : {"n=16", "n=20,bands=8", "n=19,m=9"}) {
    const Instance instance = generated(track);
    const std::string expected = hash_of(solved(instance));
    EXPECT_EQ(hash_of(solved(instance, "cpu", "instructions=portable", {one})), expected) << track;
    if (best_instructions() == Instructions::portable) continue;
    EXPECT_EQ(hash_of(solved(instance, "cpu", "instructions=avx2")), expected) << track;
  }
}

TEST(KroneckerSolvers, ABlockIsExactWhereDoublePrecisionIsNot) {
  const Instance block = mixed_block(34, 6);
  const Verdict verdict = judged(block, solved(block));
  ASSERT_TRUE(verdict.valid()) << verdict.rejection->message;
  EXPECT_EQ(fact<std::string>(verdict.metrics, "max"), known()["maxima"]["34"].get<std::string>());
}

TEST(KroneckerSolvers, ALongListAgreesWithABlock) {
  const auto block = std::get<BlockJob>(generated("n=18,m=24"));
  ListJob list{std::vector<Triple>(block.size())};
  for (std::size_t at = 0; at < block.size(); ++at) list.triples[at] = block.triple_at(at);
  EXPECT_EQ(hash_of(solved(list)), hash_of(solved(block)));
}

TEST(KroneckerSolvers, ShardsMergeIntoTheWhole) {
  const Instance whole = generated("n=18");
  for (const std::size_t count : {Kronecker::shard_work(whole).size(), std::size_t{3}, std::size_t{7}})
    EXPECT_EQ(hash_of(merged_from(whole, count, "cpu")), hash_of(solved(whole))) << count;
  EXPECT_THROW(Kronecker::shard(whole, {0, 8}), InputError);
  EXPECT_EQ(Kronecker::shard_work(generated("n=40")).size(), 585);
}

TEST(KroneckerGpu, GivesTheKnownTotals) {
  SKIP_WITHOUT_GPU();
  expect_known_totals("gpu", 30);
  expect_known_totals("gpu-fp64", 20);
}

TEST(KroneckerGpu, GivesTheCpusBytes) {
  SKIP_WITHOUT_GPU();
  for (const char* track :
       {"n=1", "n=7", "n=21", "n=24,rows=6", "n=12,rows=1", "n=28,bands=9..10", "n=9,m=1", "n=12,m=260"}) {
    const Instance instance = generated(track);
    const std::string expected = hash_of(solved(instance));
    EXPECT_EQ(hash_of(solved(instance, "gpu")), expected) << track;
    EXPECT_EQ(hash_of(solved(instance, "gpu", "kernel=portable")), expected) << track;
  }
  const Instance limited = generated("n=19,rows=7");
  EXPECT_EQ(hash_of(merged_from(limited, 3, "gpu")), hash_of(solved(limited)));
  EXPECT_EQ(hash_of(merged_from(limited, 3, "gpu-fp64")), hash_of(solved(limited)));
}

// Small enough for racecheck: a table with heavy classes, a band of several tiles and stages, and a block.
TEST(KroneckerGpu, EveryKernelGivesTheCpusBytesOnASmallCase) {
  SKIP_WITHOUT_GPU();
  for (const char* track : {"n=16,bands=1", "n=20,bands=8", "n=9,m=3"}) {
    const Instance instance = generated(track);
    for (const char* kernel : {"kernel=best", "kernel=portable"})
      EXPECT_EQ(hash_of(solved(instance, "gpu", kernel)), hash_of(solved(instance))) << track << ' ' << kernel;
  }
  const Instance small = generated("n=8");
  EXPECT_EQ(hash_of(solved(small, "gpu-fp64")), hash_of(solved(small)));
}

TEST(KroneckerGpu, ABlockIsExactPast64Bits) {
  SKIP_WITHOUT_GPU();
  const Instance block = mixed_block(40, 70);
  const Verdict verdict = judged(block, solved(block, "gpu"));
  ASSERT_TRUE(verdict.valid()) << verdict.rejection->message;
  EXPECT_EQ(fact<std::string>(verdict.metrics, "max"), known()["maxima"]["40"].get<std::string>());
}

TEST(KroneckerGpu, TheBaselineRefusesWhatItCannotBeTrustedWith) {
  SKIP_WITHOUT_GPU();
  const Instance instance = generated("n=30,bands=0");
  EXPECT_TRUE(test::matches(test::error_of<InputError>([&] { solved(instance, "gpu-fp64"); }),
                            test::because(ErrorCode::unsupported, "unsafe=yes")));
  EXPECT_TRUE(judged(instance, solved(instance, "gpu-fp64", "unsafe=yes")).valid());
}

}  // namespace
}  // namespace seedjudge::kronecker
