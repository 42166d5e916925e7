#include <limits>
#include <numeric>

#include "common/text.hpp"
#include "tests/challenges/sparse/matrices.hpp"
#include "verifier/spgemm/random_vector.hpp"

namespace seedjudge::test {
namespace {

constexpr double not_a_number = std::numeric_limits<double>::quiet_NaN();

template <class T>
T evidence(const Verdict& verdict, std::string_view name) {
  return std::get<T>(
      verdict.evidence.at(std::ranges::find(verdict.evidence, name, &Fact::name) - verdict.evidence.begin()).value);
}

Entries with(Entries entries, Index row, Index column, double value) {
  entries[{row, column}] = value;
  return entries;
}

Entries without(Entries entries, Index row, Index column) {
  entries.erase({row, column});
  return entries;
}

Array<const Index> indices(std::initializer_list<Index> numbers) {
  const Array<Index> array(numbers.size());
  std::ranges::copy(numbers, array.begin());
  return array;
}

const Entries upper{{{0, 0}, 1}, {{0, 1}, 2}, {{1, 1}, 3}};
const Entries upper_squared{{{0, 0}, 1}, {{0, 1}, 8}, {{1, 1}, 9}};
const Entries upper_transposed{{{0, 0}, 1}, {{1, 0}, 2}, {{1, 1}, 3}};

/// Both have `upper_squared` for their product, but only the first has positive whole numbers.
std::vector<spgemm::Instance> one_for_each_check() {
  const Matrix positive = matrix_of(2, 2, upper);
  const Matrix negative = matrix_of(2, 2, {{{0, 0}, -1}, {{0, 1}, -2}, {{1, 1}, -3}});
  return {product_of(positive, positive), product_of(negative, negative)};
}

TEST(ProductVerdict, SaysWhichCheckRanAndHowLikelyItIsToErr) {
  const auto instances = one_for_each_check();
  const Verdict projected = verdict_on(instances[0], matrix_of(2, 2, upper_squared));
  const Verdict recomputed = verdict_on(instances[1], matrix_of(2, 2, upper_squared));

  EXPECT_TRUE(projected.valid() && recomputed.valid());
  EXPECT_EQ(evidence<std::string>(projected, "check"), "random_projection");
  // No entry can pass 3·3·2 = 18, so an error has at most four trailing zero bits.
  EXPECT_EQ(evidence<double>(projected, "error_probability"), 0x1p-60);
  EXPECT_EQ(evidence<std::string>(recomputed, "check"), "recomputed");
  EXPECT_TRUE(evidence<bool>(recomputed, "bit_exact"));
}

TEST(ProductVerdict, NamesThePlaceOfEachForgery) {
  const std::vector<std::pair<Entries, const char*>> forgeries{
      {{{{0, 0}, 0}, {{0, 1}, 0}, {{1, 1}, 0}}, "row 1, column 1: the value is 0"},
      {{}, "row 1, column 1: the product has this entry"},
      {with(upper_squared, 0, 1, not_a_number), "row 1, column 2: the value is nan"},
      {with(upper_squared, 0, 1, HUGE_VAL), "row 1, column 2: the value is inf"},
      {with(upper_squared, 1, 0, 0), "row 2, column 1: the product has no such entry"},
      {with(upper_squared, 1, 1, 10), "row 2, column 2: the value is 10"},
      {with(upper_squared, 1, 1, 9.5), "row 2, column 2: the value is 9.5"},
      {with(upper_squared, 1, 1, 9 + 0x1p32), "row 2, column 2: the value is 4294967305"},
      {with(with(upper_squared, 0, 0, 2), 0, 1, 7), "row 1, column 1: the value is 2"},
      {without(upper_squared, 0, 1), "row 1, column 2: the product has this entry"}};
  for (const auto& instance : one_for_each_check())
    for (const auto& [entries, place] : forgeries)
      EXPECT_TRUE(contains(ruling(instance, matrix_of(2, 2, entries)), place));
}

TEST(ProductVerdict, JudgesTheWidestProductsWithoutATableOfColumns) {
  constexpr Index last = sparse::max_dimension - 1;
  for (const double value : {2.0, 0.5}) {
    const auto wide = [](const Entries& entries) { return matrix_of(2, last + 1, entries); };
    const auto instance =
        product_of(matrix_of(2, 2, {{{0, 0}, 1}, {{0, 1}, 1}}), wide({{{0, 7}, value}, {{1, 7}, 3}, {{1, last}, 4}}));
    const Entries right{{{0, 7}, value + 3}, {{0, last}, 4}};
    EXPECT_EQ(ruling(instance, wide(right)), "valid");
    EXPECT_TRUE(contains(ruling(instance, wide(with(right, 0, last, 5))), "the value is 5"));
    EXPECT_TRUE(contains(ruling(instance, wide(with(right, 0, 8, 1))), "the product has no such entry"));
    for (const Index column : {Index{7}, last})
      EXPECT_TRUE(contains(ruling(instance, wide(without(right, 0, column))), "the product has this entry"));
  }
}

TEST(ProductVerdict, FindsAnyOneChangedEntryOfASeededProduct) {
  const auto instance = seeded<SparseProduct>("family=fem,nodes=150");
  const Matrix right = solve("cpu", instance);
  Random random{1};
  for (int trial = 0; trial < 40; ++trial) {
    const Array<float> values(right.entries);
    std::copy_n(right.values_as<float>(), right.entries, values.begin());
    const Index at = random.below(right.entries);
    values[at] += trial % 2 == 0 ? 1.0F : 0.25F;
    Matrix wrong = right;
    wrong.values = values.bytes();
    const Index row = to_coo(right, on_cpu().threads).row_index[at];
    EXPECT_TRUE(contains(ruling(instance, wrong), concat("row ", row + 1, ", column ", right.columns[at] + 1, ':')));
  }
}

TEST(RandomVector, IsAesWhetherItIsStoredOrComputed) {
  using Method = spgemm::RandomVector::Method;
  const Matrix first_element = matrix_of(1, 1, {{{0, 0}, 1}});
  const Matrix matrix = seeded<SparseProduct>("family=rmat,scale=9").a;
  const auto projections = [&](Method method) {
    // AES-128 turns the zero block into 66e94bd4ef8a2c3b... under the zero key.
    EXPECT_EQ(spgemm::RandomVector(1, Seed{}, on_cpu().threads, method).dot(first_element.csr<double>(), 0),
              0x3b2c8aefd44be966U);
    const spgemm::RandomVector x{matrix.cols, Seed::from_text("x"), on_cpu().threads, method};
    std::vector<std::uint64_t> sums(matrix.rows);
    for (Index row = 0; row < matrix.rows; ++row) sums[row] = x.dot(matrix.csr<float>(), row);
    return sums;
  };
  const auto stored = projections(Method::stored);
  EXPECT_EQ(projections(Method::encrypted), stored);
  if (spgemm::RandomVector::fastest_method(1, 1) == Method::stored)
    GTEST_SKIP() << "this processor lacks VAES or AVX-512";
  EXPECT_EQ(projections(Method::computed), stored);
}

/// The product of a row of `left` and a column of `right`, of which the last value fills the rest.
template <class T>
struct Dot {
  Dot(const std::vector<T>& left, const std::vector<T>& right) {
    const auto size = static_cast<Index>(left.size());
    const sparse::Draft<T> row{{Layout::dense, sparse::precision_of<T>, 1, size, size}, ""};
    const sparse::Draft<T> column{row.shape.transposed(), ""};
    std::ranges::copy(left, row.values.begin());
    std::fill(std::ranges::copy(right, column.values.begin()).out, column.values.end(), right.back());
    instance = product_of(to_csr(row.finish(), on_cpu().threads), to_csr(column.finish(), on_cpu().threads));
  }
  [[nodiscard]] bool admits(T value) const {
    return verdict_on(instance, matrix_of(1, 1, {{{0, 0}, value}}, sparse::precision_of<T>)).valid();
  }

  spgemm::Instance instance;
};

TEST(ProductVerdict, MeasuresTheBoundFromTheExactSum) {
  // The ordered sum is 0 and the exact one 2^-53. Three products of total magnitude 2 allow 6·2^-53.
  const Dot<double> dot{{1, 0x1p-53, -1}, {1}};
  for (const double units : {-5.0, 0.0, 1.0, 7.0}) EXPECT_TRUE(dot.admits(units * 0x1p-53)) << units;
  for (const double units : {-5.1, 7.1}) EXPECT_FALSE(dot.admits(units * 0x1p-53)) << units;
  EXPECT_FALSE(evidence<bool>(verdict_on(dot.instance, matrix_of(1, 1, {{{0, 0}, 0x1p-53}})), "bit_exact"));
}

TEST(ProductVerdict, DemandsTheOneValueThatEveryOrderGives) {
  const auto admits_only = []<class T>(const Dot<T>& dot, T value) {
    return dot.admits(value) && !dot.admits(std::nextafter(value, T{1e30F})) &&
           !dot.admits(std::nextafter(value, T{-1e30F}));
  };
  EXPECT_TRUE(admits_only(Dot<float>{std::vector(100'000, 0.5F), {1}}, 50'000.0F));
  EXPECT_TRUE(admits_only(Dot<float>{{0x1p24F - 1, 1, -0x1p24F, 0}, {-1}}, 0.0F));
  EXPECT_TRUE(admits_only(Dot<double>{{0x3p300, -0x5p300, 0x1p302}, {0.25}}, 0x1p299));
  EXPECT_TRUE(admits_only(Dot<double>{{0.1, 0}, {0.3}}, 0.1 * 0.3));
  EXPECT_TRUE(admits_only(Dot<double>{{0.1, 0.7}, {2}}, 0.2 + 1.4));
  EXPECT_TRUE(admits_only(Dot<double>{{1e-200}, {1e-200}}, 0.0));
}

TEST(ProductVerdict, AllowsAVeryLongSumOnlyItsOrderedValueOrNearlyTheExactOne) {
  const std::vector terms(2'000'000, 0.1F);
  const Dot<float> dot{terms, {1}};
  EXPECT_TRUE(dot.admits(std::accumulate(terms.begin(), terms.end(), 0.0F)));
  EXPECT_TRUE(dot.admits(200'000));
  EXPECT_FALSE(dot.admits(199'990));
}

template <class T>
void expect_any_order_to_pass(int least_exponent) {
  Random random{7};
  for (int trial = 0; trial < 1000; ++trial) {
    const unsigned bits = 1 + random.below(30);
    const auto draw = [&] {
      return std::ldexp(static_cast<T>(random.below(2U << bits) - 0.75 * (1U << bits)),
                        (trial % 4 == 0 ? least_exponent / 2 : 0) - static_cast<int>(random.below(bits)));
    };
    std::vector<T> left(1 + random.below(6));
    std::vector<T> right(left.size());
    std::ranges::generate(left, draw);
    std::ranges::generate(right, draw);
    T fused = 0;
    long double wide = 0;
    std::vector<T> sums(left.size());
    for (std::size_t at = left.size(); at-- > 0;) {
      fused = std::fma(left[at], right[at], fused);
      wide += static_cast<long double>(left[at]) * right[at];
      sums[at] = left[at] * right[at];
    }
    for (; sums.size() > 1; sums.pop_back()) {
      random.shuffle(std::span{sums});
      sums.front() += sums.back();
    }
    const Dot<T> dot{left, right};
    ASSERT_TRUE(dot.admits(fused) && dot.admits(sums.front())) << "trial " << trial;
    // Rounding twice may move a lone product, so only float32 is summed in a wider type.
    ASSERT_TRUE(sizeof(T) > sizeof(float) || dot.admits(static_cast<T>(wide))) << "trial " << trial;
  }
}

TEST(ProductVerdict, AllowsAnyOrderOfSummationFusedOrNot) {
  expect_any_order_to_pass<float>(-149);
  expect_any_order_to_pass<double>(-1074);
}

TEST(ProductInstance, IsRefusedOnlyIfMagnitudesReallyOverflow) {
  const Matrix row = matrix_of(1, 2, {{{0, 0}, 1e308}, {{0, 1}, -1e308}});
  EXPECT_TRUE(matches(test::error_of<InputError>([&] {
                        product_of(row, matrix_of(2, 1, {{{0, 0}, 1}, {{1, 0}, 1}}));
                      }),
                      because(ErrorCode::overflow, "row 1", "column 1")));
  EXPECT_EQ(product_of(row, matrix_of(2, 2, {{{0, 0}, 1}, {{1, 1}, 1}})).products, 2U);
}

TEST(ProductInstance, TellsFactorsApartThatShareOnlyTheirPattern) {
  const Matrix a = matrix_of(2, 2, upper);
  Matrix b = a;
  b.values = matrix_of(2, 2, with(upper, 1, 1, 0.5)).values;
  const auto instance = product_of(a, b);
  const auto name = [](const spgemm::Instance& of) { return SparseProduct::describe(of, on_cpu()).hash.hex(); };

  EXPECT_TRUE(product_of(a, a).is_square_of_a());
  EXPECT_NE(name(instance), name(product_of(a, a)));
  EXPECT_EQ(ruling(instance, matrix_of(2, 2, {{{0, 0}, 1}, {{0, 1}, 3}, {{1, 1}, 1.5}})), "valid");
}

TEST(MatrixVerdicts, CheckTheStructureBeforeTheyUseIt) {
  const auto broken = [](Layout layout, std::initializer_list<Index> row_index, std::initializer_list<Index> columns) {
    Matrix matrix = matrix_of(2, 2, upper_squared);
    matrix.layout = layout;
    matrix.row_index = indices(row_index);
    matrix.columns = indices(columns);
    return matrix;
  };
  const std::vector<std::pair<Matrix, std::string>> answers{
      {matrix_of(2, 3, upper), "wrong_shape"},
      {matrix_of(2, 2, upper, Precision::f32), "wrong_precision"},
      {broken(Layout::csr, {0, 3}, {0, 1, 1}), "wrong_array_length"},
      {broken(Layout::dense, {}, {}), "wrong_array_length"},
      {broken(Layout::csr, {0, 2, 9}, {0, 1, 1}), "bad_offsets"},
      {broken(Layout::csr, {0, 4000000000, 3}, {0, 1, 1}), "bad_offsets"},
      {broken(Layout::csr, {0, 2, 3}, {0, 4000000000, 1}), "column_out_of_range"},
      {broken(Layout::csr, {0, 2, 3}, {1, 1, 1}), "columns_out_of_order"},
      {broken(Layout::coo, {1, 0, 1}, {0, 1, 1}), "rows_out_of_order"},
      {broken(Layout::coo, {0, 0, 2}, {0, 1, 1}), "row_out_of_range"}};
  const auto code_of = [](const Verdict& verdict) { return verdict.rejection.value_or(Rejection{}).code; };
  for (const auto& [answer, code] : answers) {
    EXPECT_NE(hash_of(answer), hash_of(matrix_of(2, 2, upper_squared)));
    EXPECT_EQ(code_of(verdict_on(transpose::Instance{matrix_of(2, 2, upper)}, answer)), code);
    for (const auto& instance : one_for_each_check()) EXPECT_EQ(code_of(verdict_on(instance, answer)), code);
  }
}

TEST(TransposeVerdict, NamesThePlaceOfEachForgery) {
  const transpose::Instance instance{matrix_of(2, 2, upper)};
  const auto on = [&](const Entries& entries) { return ruling(instance, matrix_of(2, 2, entries)); };
  EXPECT_EQ(on(upper_transposed), "valid");
  EXPECT_EQ(on(upper), "row 1, column 2: the transpose has no such entry");
  EXPECT_EQ(on({{{0, 0}, 0}, {{1, 0}, 0}, {{1, 1}, 0}}), "row 1, column 1: the value is 0; it must be 1");
  EXPECT_EQ(on(with(upper_transposed, 0, 1, 0)), "row 1, column 2: the transpose has no such entry");
  EXPECT_EQ(on(with(upper_transposed, 1, 0, not_a_number)), "row 2, column 1: the value is nan; it must be 2");
  EXPECT_EQ(on(without(upper_transposed, 1, 0)), "row 2, column 1: the entry 2 is missing");
}

TEST(TransposeVerdict, TellsZerosOfDifferentSignsApart) {
  EXPECT_EQ(ruling(transpose::Instance{matrix_of(1, 1, {{{0, 0}, -0.0}})}, matrix_of(1, 1, {{{0, 0}, 0.0}})),
            "row 1, column 1: the value is 0; it must be -0");
}

TEST(TransposeVerdict, ComparesEveryEntryOfADenseMatrix) {
  const auto instance = seeded<Transposition>("family=dense,rows=300");
  const Matrix right = solve("reference", instance);
  EXPECT_TRUE(contains(ruling(instance, instance.matrix), "row 1, column 2: the value is"));
  EXPECT_EQ(ruling(instance, to_coo(right, on_cpu().threads)), "valid");

  const Array<float> values(right.entries);
  std::copy_n(right.values_as<float>(), right.entries - 1, values.begin());
  Matrix wrong = right;
  wrong.values = values.bytes();
  EXPECT_TRUE(contains(ruling(instance, wrong), "row 300, column 300: the value is 0"));
}

}  // namespace
}  // namespace seedjudge::test
