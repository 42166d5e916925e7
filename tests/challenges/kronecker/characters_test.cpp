#include "challenges/kronecker/characters.hpp"

#include "challenges/kronecker/files/published_files.hpp"
#include "challenges/kronecker/table/residue_table.hpp"
#include "tests/challenges/kronecker/examples.hpp"

namespace seedjudge::kronecker {
namespace {

TEST(KroneckerPartitions, ComeInReverseLexicographicOrder) {
  std::string listed;
  for (const Partition partition : Partitions::of(5)) listed += partition.text() + ' ';
  EXPECT_EQ(listed, "5 4,1 3,2 3,1,1 2,2,1 2,1,1,1 1,1,1,1,1 ");
  EXPECT_EQ(Partitions::of(40).size(), 37338);
  EXPECT_EQ(shape({4, 2, 1}).conjugate(), shape({3, 2, 1, 1}));
}

TEST(KroneckerCharacters, OfS4AreTheTextbooks) {
  const Array<std::int64_t> table = int64_table(Layout{4, 4}, two_threads());
  EXPECT_EQ(
      std::vector(table.begin(), table.end()),
      (std::vector<std::int64_t>{1, 1, 1, 1, 1, -1, 0, -1, 1, 3, 0, -1, 2, 0, 2, 1, 0, -1, -1, 3, -1, 1, 1, -1, 1}));
}

TEST(KroneckerCharacters, RowsAreOrthonormalAndAgreeWithColumnsAndHookLengths) {
  constexpr int n = 11;
  const Partitions& all = Partitions::of(n);
  const Characters characters{n, two_threads().threads};
  const Array<std::int64_t> table = int64_table(Layout{n, n}, two_threads());
  const ClassAverage average{n};
  const std::vector<Wrapped> trivial = characters.row(all[0]);
  for (std::size_t a = 0; a < all.size(); ++a) {
    const std::vector<Wrapped> row = characters.row(all[a]);
    EXPECT_TRUE(std::ranges::equal(row, table.subspan(a * all.size(), all.size())));
    EXPECT_TRUE(static_cast<Wide>(row.back()) == degree_of(all[a]));
    for (std::size_t b = 0; b <= a; ++b)
      EXPECT_EQ(decimal(average.of_product(row, characters.row(all[b]), trivial)), a == b ? "1" : "0");
  }
}

TEST(KroneckerCharacters, DegreesPass64BitsAtTheLimit) {
  Wide largest = 0;
  for (const Partition partition : Partitions::of(max_n)) largest = std::max(largest, degree_of(partition));
  EXPECT_EQ(decimal(largest), "58965081685061803130880");
}

TEST(KroneckerLayout, UnitsHoldEveryTripleOnce) {
  for (const auto& [n, rows] : {std::pair{1, 1}, {9, 9}, {21, 21}, {26, 7}, {30, 30}, {40, 40}}) {
    const Layout layout{n, rows};
    std::uint64_t triples = 0;
    for (std::uint32_t unit = 0; unit < layout.units_of({0, layout.bands()}).end; ++unit)
      triples += layout.triples_in(unit);
    EXPECT_EQ(triples, triples_among(layout.partitions().size())) << n;
  }
  EXPECT_EQ(triples_among(Partitions::of(30).size()), 29'347'802'420);
}

TEST(KroneckerResidues, EveryDepthBoundsWhatItLeavesOut) {
  constexpr int n = 16;
  const Layout layout{n, n};
  const auto table = ResidueTable::make(layout.partitions(), {n, two_threads().threads}, two_threads());
  ASSERT_GT(table.heavy_classes(), 3);
  EXPECT_LT(table.error_bound, table.modulus.product / 2.0);
  // With three equal partitions, the sum over the classes that a depth takes is off by at most their tail.
  std::vector<Triple> triples(layout.partitions().size());
  std::ranges::transform(layout.partitions(), triples.begin(), [](Partition one) { return Triple{one, one, one}; });
  const std::vector<Wide> exact = coefficients_of(triples, {n, two_threads().threads}, two_threads());
  for (std::size_t depth = 0; depth < ResidueTable::depths; ++depth)
    for (std::size_t row = 0; row < triples.size(); ++row) {
      double estimate = 0;
      for (std::size_t rank = 0; rank < table.rank_at_depth(depth); ++rank)
        estimate += std::pow(table.magnitudes[rank * table.stride + row], 3) * table.inverse_z[rank];
      ASSERT_LE(std::abs(estimate - static_cast<double>(exact[row])), table.tails[depth * table.stride + row] + 1e-6);
    }
}

}  // namespace
}  // namespace seedjudge::kronecker
