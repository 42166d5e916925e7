// The GPU solvers against the reference, bit for bit, on both sides of each border between their methods.
#include <numeric>

#include "common/text.hpp"
#include "tests/challenges/sparse/matrices.hpp"

#if SEEDJUDGE_HAS_CUDA
#include "solvers/transpose/gpu_solvers.hpp"
#endif

namespace seedjudge::test::gpu_methods {
namespace {

/// A product with more rows or columns than this does not count as small.
constexpr Index small_side = 16384;

/// Rows of a product whose `factors` have `products` between them, all in `entries` columns.
struct Kind {
  Index factors;
  Index products;
  Index entries;
  Index span;        ///< Of the columns.
  Index copies = 1;  ///< Neighbouring rows with the same factors.
  Index first = 0;   ///< Column.
};

/// Each kind has rows of B to itself. They are as equal in length as can be, and use every one of its columns.
spgemm::Instance product_with(const std::vector<Kind>& kinds, Index cols) {
  Random random{cols + kinds.size()};
  Rows a;
  Rows b;
  for (const Kind& kind : kinds) {
    const std::vector<Index> columns = spread(kind.entries, kind.first, kind.span, random);
    std::vector<Index> order(kind.entries);
    std::iota(order.begin(), order.end(), 0);
    for (Index i = 1; i < kind.entries; ++i) std::swap(order[i], order[random.below(i + 1)]);
    std::vector<Index> row;
    for (Index factor = 0, used = 0; factor < kind.factors; ++factor) {
      row.push_back(b.size());
      auto& own = b.emplace_back();
      for (Index left = (kind.products + factor) / kind.factors; left > 0; --left)
        own.push_back(columns[order[used++ % kind.entries]]);
      std::ranges::sort(own);
    }
    a.insert(a.end(), kind.copies, row);
  }
  return product_of(pattern_of(b.size(), a), pattern_of(cols, b));
}

Matrix with_ones(Matrix matrix) {
  const Array<float> values(matrix.entries);
  std::ranges::fill(values, 1);
  matrix.values = values.bytes();
  return matrix;
}

void expect_the_reference_bits(const std::vector<Kind>& kinds, Index cols = 1 << 20) {
  const spgemm::Instance pattern = product_with(kinds, cols);
  const auto expect_same = [&](const Matrix& a, const Matrix& b, std::string_view values) {
    const spgemm::Instance instance = product_of(a, b);
    EXPECT_EQ(hash_of(solve("gpu", instance)), hash_of(solve("reference", instance)))
        << values << " values in " << cols << " columns; the first row has " << kinds.front().factors << " factors and "
        << kinds.front().products << " products";
  };
  for (const Precision precision : {Precision::f32, Precision::f64})
    expect_same(with_rough_values(pattern.a, precision), with_rough_values(pattern.b, precision), name_of(precision));
  expect_same(with_ones(pattern.a), with_ones(pattern.b), "whole");
}

/// With columns that all differ, that meet now and then, and that are the same in every factor.
std::vector<Kind> every_overlap(Index factors, Index products, Index span, Index copies = 1) {
  const Index longest = divide_up(products, factors);
  std::vector<Kind> kinds;
  for (const Index entries : {products, std::max(longest, products * 9 / 10), longest})
    kinds.push_back({factors, products, entries, span, copies});
  return kinds;
}

TEST(GpuProductBorders, OfTinyRows) {
  SKIP_WITHOUT_GPU();
  // The mean number of factors chooses the ways of the merge, so the first rows outnumber the others.
  for (const Index ways : {4, 8, 12})
    for (const Index most : {8U, std::max(64U, ways * ways)}) {
      std::vector<Kind> kinds = every_overlap(ways, most, 500, 100);
      for (const Index factors : {1U, ways, ways + 1})
        for (const Index products : {most, most + 1}) {
          std::ranges::copy(every_overlap(factors, products, 500, 5), std::back_inserter(kinds));
          // Rows of B that nothing uses keep these neighbours' factors apart.
          for (int row = 0; row < 40; ++row)
            kinds.insert(kinds.end(), {{factors, products, products, 500}, {20, 0, 1, 1, 0}});
        }
      expect_the_reference_bits(kinds);
    }
}

TEST(GpuProductBorders, OfShortAndPackedRows) {
  SKIP_WITHOUT_GPU();
  std::vector<Kind> kinds;
  for (const Index products : {1, 160, 161, 256, 257, 2047, 2048, 2049})
    for (const Index factors : {1, 13, 32, 33, 1024, 1025})
      for (const Index span : {3000, 1 << 24})
        std::ranges::copy(every_overlap(factors, products, span), std::back_inserter(kinds));
  // Keys are a column and a product's or a row's number, in 32 bits if they fit.
  for (const Index cols : {1U << 24, (1U << 24) + 1, sparse::max_dimension}) {
    for (Kind& kind : kinds) kind.first = cols - kind.span;
    expect_the_reference_bits(kinds, cols);
  }
}

TEST(GpuProductBorders, OfClusteredRows) {
  SKIP_WITHOUT_GPU();
  std::vector<Kind> kinds;
  for (const Index products : {256, 257, 1023, 1024, 1535, 1536, 3000})
    for (const Index factors : {9, 64, 65, 256, 257})
      for (const Index words : {21, 22, 128, 129})
        kinds.push_back(
            {factors, products, std::max(divide_up(products, factors), std::min(products, 5 * words)), 32 * words});
  for (const Index entries : {1024, 1025}) kinds.push_back({20, 9000, entries, 2000});
  // B's mean length decides whether it is packed, and whether a warp takes factors one by one.
  for (Kind& kind : kinds) kind.copies = 50;
  for (const Kind& ballast : {Kind{30000, 30000, 30000, 30000}, Kind{300, 600000, 2000, 1 << 20}}) {
    kinds.push_back(ballast);
    expect_the_reference_bits(kinds);
    kinds.pop_back();
  }
}

TEST(GpuProductBorders, OfTheSampleOfClusteredRows) {
  SKIP_WITHOUT_GPU();
  for (const Index clustered : {100, 400, 1500})
    expect_the_reference_bits({{20, 400, 60, 200, clustered}, {20, 400, 400, 1 << 20, 1600 - clustered}});
}

TEST(GpuProductBorders, OfDenseRows) {
  SKIP_WITHOUT_GPU();
  // A row is dense only as a small part of the work. These also have more entries than a block has slots.
  std::vector<Kind> kinds{{3, 90000, 40000, 60000, 230}};
  for (const Index factors : {256, 257}) kinds.push_back({factors, 4096, 3000, 20000});
  for (const Index factors : {800, 1100}) kinds.push_back({factors, 20 * factors, 3000, 20000});
  for (const Index entries : {1500, 3000, 6000, 12000, 24000}) kinds.push_back({5, 2 * entries, entries, 50000, 2, 77});
  // Rows of B that are packed, and that are too long for it.
  for (const Index length : {8192, 8193}) kinds.push_back({2, 2 * length, 9000, 9500});
  // Enough rows of A to make packing worth its memory.
  kinds.push_back({1, 1, 1, 1, 5000});
  kinds.push_back({30, 300, 100, 999, 1000});
  // The widest bitmaps of GPUs with 64, 99, 163 and 227 KB of shared memory.
  for (const Index span : {65536, 101376, 166912, 232448})
    for (const Index first : {64, 65}) kinds.push_back({4, 4000, 3000, span, 1, first});
  expect_the_reference_bits(kinds);
}

TEST(GpuProductBorders, OfCutAndSortedRows) {
  SKIP_WITHOUT_GPU();
  std::vector<Kind> kinds;
  for (const Index factors : {1, 127, 128, 129, 256, 257, 1024, 1025, 5000})
    for (const Index products : {2049, 3840, 3841, 16384, 16385})
      std::ranges::copy(every_overlap(factors, products, 1 << 19), std::back_inserter(kinds));
  // Sums at the border between a thread and a warp, and so many products that they take several batches.
  kinds.push_back({1100, 128 * 40 + 20, 40, 5000});
  kinds.push_back({2000, 100000, 90000, 1 << 19, 20});
  for (const Index cols : {1U << 19, sparse::max_dimension}) expect_the_reference_bits(kinds, cols);
}

TEST(GpuProductBorders, OfTheKeysOfSortedRows) {
  SKIP_WITHOUT_GPU();
  // With 28 bits for the column, 32 bits can number 16 rows.
  for (const Index rows : {16, 17})
    expect_the_reference_bits({{1025, 1500, 1400, sparse::max_dimension, rows}}, sparse::max_dimension);
}

TEST(GpuProductBorders, OfSmallProducts) {
  SKIP_WITHOUT_GPU();
  for (const Index side : {small_side, small_side + 1}) {
    expect_the_reference_bits({{9, 500, 300, side}}, side);
    expect_the_reference_bits({{2, 5, 4, 50, side}}, 50);
  }
  for (const Index factors : {2048, 2049}) expect_the_reference_bits({{factors, 9000, 300, 900}, {1, 1, 1, 1}}, 900);
}

TEST(GpuProducts, HaveTheReferenceBitsOnRandomKindsOfRows) {
  SKIP_WITHOUT_GPU();
  Random random{18};
  const auto up_to_bits = [&](Index bits) { return 1 + random.below(1U << random.below(bits + 1)); };
  for (int round = 0; round < 25; ++round) {
    const Index cols = small_side + up_to_bits(27);
    std::vector<Kind> kinds(up_to_bits(5));
    for (Kind& kind : kinds) {
      kind.factors = up_to_bits(12);
      kind.products = up_to_bits(14);
      kind.entries = std::max(divide_up(kind.products, kind.factors), std::min(kind.products, up_to_bits(15)));
      kind.span = std::min(cols, kind.entries + up_to_bits(24));
      kind.copies = up_to_bits(7);
      kind.first = random.below(cols - kind.span + 1);
    }
    expect_the_reference_bits(kinds, cols);
  }
}

TEST(GpuProducts, EveryKernelOfLargeProductsHasTheReferenceBits) {
  SKIP_WITHOUT_GPU();
  for (const Index ways : {4, 8, 12}) expect_the_reference_bits({{ways, 30, 20, 99, 40}});
  expect_the_reference_bits({{40, 400, 20, 99}});                             // Clustered, with short factors.
  expect_the_reference_bits({{9, 400, 60, 99}, {9, 200, 150, 9999}});         // With long ones; and short.
  expect_the_reference_bits({{40, 90, 70, 9999, 3}, {3, 5000, 4000, 9999}});  // Packed, and cut.
  expect_the_reference_bits({{1100, 1200, 6, 9999}, {1100, 99, 90, 9999}});   // Sorted.
  expect_the_reference_bits({{1025, 9, 9, 99, 17}}, sparse::max_dimension);   // With long keys.
  expect_the_reference_bits({{1, 8200, 8200, 9999, 2}});                      // From a row too long to pack.
  expect_the_reference_bits({{2, 2100, 2000, 9999, 130}});                    // Dense.
  expect_the_reference_bits({{13, 13, 9, 99, 1030}, {170, 170, 170, 999}});   // A sample, and then the rest.
}

#if SEEDJUDGE_HAS_CUDA

constexpr Index tile = 6144;

/// Whatever the size. A GPU with too little shared memory has only the radix sort.
void expect_both_sorts_to_be_exact(Index cols, const Rows& rows) {
  const transpose::Transposer by_buckets = [](const auto& matrix, const auto& out) {
    if (!transpose::transpose_by_buckets(matrix, out)) transpose::transpose_by_radix(matrix, out);
  };
  for (const Precision precision : {Precision::f32, Precision::f64}) {
    const transpose::Instance instance{.matrix = with_rough_values(pattern_of(cols, rows), precision)};
    const std::string expected = hash_of(solve("reference", instance));
    for (const transpose::Transposer& method : {by_buckets, transpose::Transposer{transpose::transpose_by_radix}})
      EXPECT_EQ(hash_of(transpose::solve_on_gpu(instance.matrix, {on_cpu()}, method).solution), expected)
          << rows.size() << " x " << cols << " with " << instance.matrix.entries << " entries";
  }
}

TEST(GpuTransposeBorders, OfTilesAndChunks) {
  SKIP_WITHOUT_GPU();
  Random random{1};
  for (const Index entries : {1U, tile - 1, tile, tile + 1, 2 * tile, 2 * tile + 1}) {
    expect_both_sorts_to_be_exact(1, Rows(entries, {0}));
    for (const Index cols : {entries, 1U << 15, (1U << 15) + 1, 1U << 24})
      expect_both_sorts_to_be_exact(cols, {spread(entries, 0, cols, random)});
  }
  // Tiles with no entries.
  Rows far_apart(40 * tile);
  far_apart[1] = far_apart[16 * tile - 40] = far_apart.back() = {0, 7, 8};
  expect_both_sorts_to_be_exact(9, far_apart);
}

TEST(GpuTransposeBorders, OfTheNumberOfTiles) {
  SKIP_WITHOUT_GPU();
  // From a few for each thread of a bucket's block, to more than it takes at once.
  for (const char* track :
       {"family=uniform,n=391000", "family=uniform,n=392000", "family=uniform,n=980000", "family=stencil,g=104"}) {
    const auto instance = seeded<Transposition>(track);
    EXPECT_EQ(ruling(instance, solve("gpu", instance)), "valid") << track;
  }
}

TEST(GpuTransposes, AreExactOnRandomUnevenColumns) {
  SKIP_WITHOUT_GPU();
  Random random{2};
  for (int round = 0; round < 20; ++round) {
    const Index cols = 1 + random.below(2U << random.below(24));
    Rows rows(1 + random.below(30000));
    for (auto& row : rows) {
      const Index span = 1 + random.below(std::min(cols, 1U << random.below(25)));
      const Index length = random.below(500) == 0 ? random.below(9000) : random.below(6);
      if (length > 0) row = spread(std::min(length, divide_up(span, 2)), round % 2 * (cols - span), span, random);
    }
    rows.push_back({cols / 2});
    expect_both_sorts_to_be_exact(cols, rows);
  }
}

TEST(GpuTransposes, EveryKernelOfBucketsIsExact) {
  SKIP_WITHOUT_GPU();
  Random random{3};
  Rows rows(tile + 9, {5});
  rows.push_back(spread(900, 0, 3000, random));
  expect_both_sorts_to_be_exact(3000, rows);
}

#endif

}  // namespace
}  // namespace seedjudge::test::gpu_methods
