#include "common/text.hpp"
#include "tests/challenges/sparse/matrices.hpp"

namespace seedjudge::test {
namespace {

/// These pin version 1 of the generator.
const std::map<std::string, std::string> golden_hashes{
    {"family=uniform,n=5000", "70d388df1c0cd148"},
    {"family=stencil,g=11", "b20f7e6b9704cd6a"},
    {"family=fem,nodes=50", "e7485913b32461de"},
    {"family=rmat,scale=13", "164a209e1e15c6b2"},
    {"family=road,n=5000", "641f0e017e2402ed"},
    {"family=web,n=70000", "683eda1994223be5"},
    {"family=circuit,n=20000", "2417135d6cb97bd6"},
    {"family=dense,rows=70,cols=33,precision=f64", "5aeef64f9897e81e"},
    {"family=random,rows=900,cols=4000,density=0.0123", "e91fbfeecd6a0dd2"}};

void expect_golden_hashes(const Context& context) {
  for (const auto& [track, hash] : golden_hashes) {
    const auto instance = seeded<Transposition>(track, context);
    EXPECT_EQ(instance.track, track);
    EXPECT_EQ(hash_of(instance.matrix).substr(0, 16), hash) << track;
  }
}

TEST(SeededMatrices, AreTheSameOnAnyNumberOfThreads) {
  ThreadPool one{1};
  expect_golden_hashes({one});
  expect_golden_hashes(on_cpu());
}

TEST(GpuSeededMatrices, AreThoseOfTheCpu) {
  SKIP_WITHOUT_GPU();
  expect_golden_hashes({on_cpu().threads, Device::gpu});
}

constexpr std::array irregular_families{"road", "web", "circuit"};

TEST(GpuSeededMatrices, IrregularOnesAreThoseOfTheCpuAtEverySize) {
  SKIP_WITHOUT_GPU();
  for (const char* family : irregular_families)
    for (const int n : {1, 2, 13, 64, 1000, 1'100'000}) {
      const std::string track = concat("family=", family, ",n=", n);
      EXPECT_EQ(hash_of(seeded<Transposition>(track, {on_cpu().threads, Device::gpu}).matrix),
                hash_of(seeded<Transposition>(track).matrix))
          << track;
    }
}

TEST(SeededMatrices, IrregularOnesAreCanonicalAtEverySmallSize) {
  for (const char* family : irregular_families)
    for (int n = 1; n < 1000; n += 1 + n / 30) {
      const Matrix matrix = seeded<Transposition>(concat("family=", family, ",n=", n)).matrix;
      for (Index row = 0; row < matrix.rows; ++row) {
        const auto columns = matrix.columns.subspan(matrix.row_index[row], matrix.csr<float>().length(row));
        ASSERT_TRUE(std::ranges::adjacent_find(columns, std::greater_equal{}) == columns.end() &&
                    (columns.empty() || columns.back() < matrix.cols))
            << family << ' ' << n << ' ' << row;
      }
    }
}

TEST(SeededMatrices, IrregularOnesHaveTinyHeavyTailedAndHugeRows) {
  // The rows with at least 1, 8, 64, 512, 4096 and 32768 entries.
  using Tail = std::array<Index, 6>;
  for (const auto& [family, expected] : {std::pair{"road", Tail{987'711}},
                                         {"web", {1'000'000, 72'764, 4154, 280, 21}},
                                         {"circuit", {1'000'000, 12, 12, 10, 5, 4}}}) {
    const auto instance = seeded<SparseProduct>(concat("family=", family));
    EXPECT_TRUE(instance.largest_entry) << family << " must be verified without multiplying";
    Tail tail{};
    for (Index row = 0; row < instance.a.rows; ++row)
      for (Index length = instance.a.csr<float>().length(row), level = 0; length > 0; length /= 8) ++tail.at(level++);
    EXPECT_EQ(tail, expected) << family;
  }
}

TEST(SeededMatrices, HaveTheCountsOfAnIndependentImplementation) {
  for (const auto& [family, entries, products] : {std::tuple{"uniform", 15'999'893U, 255'996'562U},
                                                  {"stencil", 26'463'592U, 704'969'000U},
                                                  {"fem", 12'800'000U, 819'200'000U},
                                                  {"rmat", 1'942'846U, 1'085'841'660U}}) {
    const auto instance = seeded<SparseProduct>(concat("family=", family));
    EXPECT_EQ(instance.a.entries, entries) << family;
    EXPECT_EQ(instance.products, products) << family;
  }
}

TEST(SeededMatrices, HaveTheDensityAskedFor) {
  const auto instance = seeded<SparseProduct>("family=random,rows=4000,inner=50,cols=300,density=0.03");
  EXPECT_NEAR(instance.a.entries, 6000, 150);
  EXPECT_EQ(instance.b.entries, 450U);
  EXPECT_EQ(seeded<Transposition>("family=random,rows=7,cols=9,density=1").matrix.entries, 63U);
}

TEST(SeededMatrices, DependOnEveryPartOfTheSeed) {
  const auto hash_with = [](const std::string& seed) {
    return hash_of(
        Transposition::generate(Settings::parse("family=uniform,n=50"), Seed::from_text(seed), on_cpu()).matrix);
  };
  for (const std::size_t digit : {0, 20, 40, 63})
    EXPECT_NE(hash_with(std::string(64, '0').replace(digit, 1, "1")), hash_with(std::string(64, '0')));
}

TEST(SeededMatrices, AreRefusedPastTheirLimits) {
  for (const auto& [track, cause] :
       {std::pair{"family=dense,rows=50000", because(ErrorCode::limit_exceeded, "2500000000")},
        {"family=dense,rows=1,inner=1048576,cols=1", because(ErrorCode::limit_exceeded, "1048575")},
        {"family=random,density=1.5", because(ErrorCode::bad_number, "0", "1")},
        {"family=stencil,g=401", because(ErrorCode::out_of_range, "400")},
        {"family=road,g=5", because(ErrorCode::conflicting_options, "'g'", "family=road")},
        {"family=dense,n=5", because(ErrorCode::conflicting_options, "'n'", "family=dense")},
        {"family=rmat,n=5", because(ErrorCode::conflicting_options, "'n'", "family=rmat")}})
    EXPECT_TRUE(test::matches(
        test::error_of<InputError>([track = track] { SparseProduct::check_track(Settings::parse(track), Seed{}); }),
        cause));
}

}  // namespace
}  // namespace seedjudge::test
