// The CPU solvers against the reference, bit for bit, on both sides of each border between their methods.
#include <set>

#include "solvers/spgemm/cpu_solvers.hpp"
#include "solvers/spgemm/row_multiplier.hpp"
#include "solvers/transpose/counting_sort.hpp"
#include "tests/challenges/sparse/matrices.hpp"

namespace seedjudge::test::cpu_methods {
namespace {

/// Factors whose product has a row of each kind that is added.
class Factors {
 public:
  /// Every row comes this often, with the same rows of B.
  explicit Factors(int uses = 2) : uses_{uses} {}

  /// The row has `entries` columns, and its further products fall on some of them again, in up to `terms` sums.
  void add_row(Index products, Index entries, Index first, Index span, Index terms = 5) {
    const std::vector<Index> columns = spread(entries, first, span, random_);
    std::vector<Index> row{append({}), append(columns)};
    for (Index left = products - entries; left > 0;) {
      const Index length = std::min({left, entries, divide_up<Index>(products - entries, terms)});
      const auto start = columns.begin() + random_.below(entries - length + 1);
      row.push_back(append({start, start + length}));
      left -= length;
    }
    a_.insert(a_.end(), uses_, row);
    a_.emplace_back();
  }

  [[nodiscard]] Matrix a() const { return pattern_of(b_.size(), a_); }
  [[nodiscard]] Matrix b(Index cols) const { return pattern_of(cols, b_); }

 private:
  Index append(std::vector<Index> row) {
    b_.push_back(std::move(row));
    return b_.size() - 1;
  }

  int uses_;
  Random random_{1};
  Rows a_;
  Rows b_;
};

/// The reference solver would keep a sum for each of up to 2^28 columns.
template <class T>
Matrix product_by_definition(sparse::CsrView<T> a, sparse::CsrView<T> b) {
  Entries entries;
  for (Index row = 0; row < a.rows; ++row) {
    std::map<Index, T> sums;
    for (Index i = a.offsets[row]; i < a.offsets[row + 1]; ++i)
      for (Index j = b.offsets[a.columns[i]]; j < b.offsets[a.columns[i] + 1]; ++j)
        sums[b.columns[j]] += a.values[i] * b.values[j];
    for (const auto& [column, sum] : sums) entries.emplace_hint(entries.end(), std::pair{row, column}, sum);
  }
  return matrix_of(a.rows, b.cols, entries, sparse::precision_of<T>);
}

void expect_the_reference_product(const Matrix& a, const Matrix& b) {
  for (const Precision precision : {Precision::f32, Precision::f64}) {
    const auto instance = product_of(with_rough_values(a, precision), with_rough_values(b, precision));
    const std::string expected = hash_of(with_value_type(
        precision, [&]<class T>(T) { return product_by_definition(instance.a.csr<T>(), instance.b.csr<T>()); }));
    for (const unsigned count : {1, 5})
      for (const auto sizing : {spgemm::Sizing::by_bound, spgemm::Sizing::by_count}) {
        ThreadPool threads{count};
        EXPECT_EQ(hash_of(multiply_on_threads(instance, threads, Layout::csr, sizing)), expected)
            << name_of(precision) << " on " << count << " threads, sizing " << static_cast<int>(sizing);
      }
  }
}

TEST(CpuProduct, HasTheReferenceBitsForEachNumberOfRankedProducts) {
  for (const Index width : {Index{100}, sparse::max_dimension}) {
    Factors factors;
    for (Index products = 1; products <= spgemm::most_ranked_products + 2; ++products)
      for (const Index entries : {Index{1}, divide_up<Index>(products, 3), products})
        factors.add_row(products, entries, 0, width);
    expect_the_reference_product(factors.a(), factors.b(width));
  }
}

TEST(CpuProduct, HasTheReferenceBitsWhereRanksGiveWayToRadix) {
  Factors factors;
  for (const Index border : {spgemm::most_ranked_entries, Index{1} << 11})
    for (const Index entries : {border - 1, border, border + 1})
      for (const Index span : {2 * spgemm::widest_cached_row, sparse::max_dimension})
        for (const Index products : {entries, 3 * entries})
          factors.add_row(products, entries, sparse::max_dimension - span, span);
  expect_the_reference_product(factors.a(), factors.b(sparse::max_dimension));
}

TEST(CpuProduct, HasTheReferenceBitsWhereDenseSumsGiveWayToHashing) {
  constexpr Index cached = spgemm::widest_cached_row;
  Factors factors;
  for (const Index first : {Index{0}, Index{4095}, 3 * cached + 1})
    for (const Index past : {0, 1}) {
      factors.add_row(100, 60, first, 100 * spgemm::sparsest_dense_row + past);
      factors.add_row(900, 500, first, cached + past);
    }
  for (const Index last : {cached - 1, cached}) factors.add_row(300, 200, last - 999, 1000);
  expect_the_reference_product(factors.a(), factors.b(5 * cached));

  Factors huge{1};
  constexpr Index products = cached / spgemm::sparsest_wide_row + 1;
  for (const Index past : {0, 1}) huge.add_row(products, 3000, 77, products * spgemm::sparsest_wide_row + past, 200);
  expect_the_reference_product(huge.a(), huge.b(2 * cached));
}

TEST(CpuProduct, HasTheReferenceBitsWithAndWithoutAPackedPattern) {
  for (const int uses : {7, 8}) {
    Factors factors{uses};
    for (const Index first : {Index{0}, Index{4000}, 2 * spgemm::widest_cached_row + 63})
      for (const Index span : {200, 256, 1500}) factors.add_row(700, 200, first, span);
    const Matrix b = factors.b(3 * spgemm::widest_cached_row);
    ASSERT_TRUE(spgemm::PackedPattern::suits(b, on_cpu().threads));
    expect_the_reference_product(factors.a(), b);
  }
}

TEST(CpuProduct, HasTheReferenceBitsForRowsOfAnyKindInManyBatches) {
  for (const Index width_bits : {10, 17, 22, 28}) {
    Random random{width_bits};
    const auto up_to_power = [&](Index bits) { return 1 + random.below(Index{1} << random.below(bits + 1)); };
    Factors factors;
    for (int row = 0; row < 300; ++row) {
      const Index span = up_to_power(width_bits);
      const Index entries = std::min(up_to_power(10), divide_up<Index>(span, 2));
      factors.add_row(entries * up_to_power(3) + random.below(3), entries,
                      random.below((Index{1} << width_bits) - span + 1), span, up_to_power(8));
    }
    expect_the_reference_product(factors.a(), factors.b(Index{1} << width_bits));
  }
}

void expect_the_reference_transpose(const Matrix& pattern) {
  for (const Precision precision : {Precision::f32, Precision::f64}) {
    const transpose::Instance instance{with_rough_values(pattern, precision)};
    const std::string expected = hash_of(solve("reference", instance));
    for (const unsigned count : {1, 5}) {
      ThreadPool threads{count};
      EXPECT_EQ(hash_of(transpose::sort_by_column(instance.matrix, threads)), expected)
          << pattern.entries << " entries in " << pattern.cols << " columns, on " << count << " threads";
    }
  }
}

TEST(CpuTranspose, IsExactWhereColumnsGiveWayToBuckets) {
  Random random{1};
  constexpr Index rows = 50;
  constexpr Index length = 40;
  constexpr Index border = transpose::cached_columns + rows * length / 2;
  for (const Index span : {transpose::cached_columns, transpose::cached_columns + 1, border, border + 1})
    for (const Index margin : {0, 1000}) {
      Rows scattered(rows);
      for (auto& row : scattered) row = spread(length, margin, span, random);
      for (const Rows& matrix : {scattered, Rows(rows, scattered.front())})
        expect_the_reference_transpose(pattern_of(span + 2 * margin, matrix));
    }
}

TEST(CpuTranspose, IsExactWherePartsMeet) {
  // A part ends before, at and after the end of a row that empty ones follow.
  constexpr Index part = transpose::least_part_entries;
  for (const Index length : {part - 4, part - 3, part})
    for (const Index step : {1, 3}) {
      Rows matrix{{}, {0, 9, 30}, std::vector<Index>(length), {}, {}, {0, 9, 3 * part - 1}, {}};
      for (Index at = 0; at < length; ++at) matrix[2][at] = at * step;
      expect_the_reference_transpose(pattern_of(3 * part, matrix));
    }
  Rows band(part / 10);
  for (Index row = 0; row < band.size(); ++row)
    for (Index column = row; column < row + 70; column += 3) band[row].push_back(column);
  expect_the_reference_transpose(pattern_of(band.size() + 70, band));
}

}  // namespace
}  // namespace seedjudge::test::cpu_methods
