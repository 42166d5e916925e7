#include "tests/challenges/sparse/matrices.hpp"

namespace seedjudge::test {
namespace {

struct CallersCsr {
  Index rows = 2;
  Index cols = 2;
  std::vector<Index> offsets{0, 2, 3};
  std::vector<Index> columns{0, 1, 1};
  std::vector<double> values{1, 2, 3};

  [[nodiscard]] Matrix matrix() const {
    return sparse::csr_matrix(rows, cols, borrow(offsets), borrow(columns), borrow(values));
  }
  [[nodiscard]] bool is_borrowed_by(const Matrix& other) const {
    return other.row_index.data() == offsets.data() && other.columns.data() == columns.data() &&
           other.values_as<double>() == values.data();
  }
};

template <class C>
void expect_same_as_file(const typename C::Instance& instance, const std::string& market) {
  const Scratch scratch;
  const std::vector files{scratch.write("a.mtx", "%%MatrixMarket matrix " + market)};
  const Description expected = C::describe(C::load({}, files, on_cpu()), on_cpu());
  EXPECT_EQ(C::describe(instance, on_cpu()).hash, expected.hash);
  EXPECT_EQ(instance.track, expected.track);
}

constexpr const char* callers_csr_as_market = "coordinate real general\n2 2 3\n1 1 1\n1 2 2\n2 2 3\n";

TEST(MatricesFromArrays, AProductBorrowsItsFactorsAndHashesAsTheirFileDoes) {
  const CallersCsr a;
  const CallersCsr b;
  const spgemm::Instance instance = SparseProduct::from_arrays({a.matrix(), b.matrix()}, on_cpu());
  EXPECT_TRUE(a.is_borrowed_by(instance.a));
  EXPECT_TRUE(b.is_borrowed_by(instance.b));
  expect_same_as_file<SparseProduct>(instance, callers_csr_as_market);
  expect_same_as_file<SparseProduct>(SparseProduct::from_arrays({a.matrix()}, on_cpu()), callers_csr_as_market);
  EXPECT_EQ(entries_of(solve(best_solver("spgemm", Device::cpu).info.name, instance)),
            (Entries{{{0, 0}, 1}, {{0, 1}, 8}, {{1, 1}, 9}}));
}

TEST(MatricesFromArrays, ATransposeBorrowsItsMatrixAndHashesAsItsFileDoes) {
  const CallersCsr csr;
  const transpose::Instance instance = Transposition::from_arrays(csr.matrix(), on_cpu());
  EXPECT_TRUE(csr.is_borrowed_by(instance.matrix));
  expect_same_as_file<Transposition>(instance, callers_csr_as_market);

  const std::vector<double> by_rows{1, 2, 3, 4, 5, 6};
  const transpose::Instance dense = Transposition::from_arrays(sparse::dense_matrix(2, 3, borrow(by_rows)), on_cpu());
  EXPECT_EQ(dense.matrix.values_as<double>(), by_rows.data());
  expect_same_as_file<Transposition>(dense, "array real general\n2 3\n1\n4\n2\n5\n3\n6\n");
}

TEST(MatricesFromArrays, TheFirstRowsOfBAreNotTakenForB) {
  const Matrix b = matrix_of(2, 2, {{{0, 0}, 1}, {{1, 1}, 2}});
  const Matrix a{
      {Layout::csr, b.precision, 1, 2, 1}, b.row_index.prefix(2), b.columns.prefix(1), b.values.prefix(sizeof(double))};
  EXPECT_FALSE(SparseProduct::from_arrays({a, b}, on_cpu()).is_square_of_a());
}

TEST(MatricesFromArrays, FactorsOfTwoPrecisionsBecomeFloat64) {
  const Matrix single = matrix_of(1, 1, {{{0, 0}, 2}}, Precision::f32);
  const spgemm::Instance instance = SparseProduct::from_arrays({single, matrix_of(1, 1, {{{0, 0}, 3}})}, on_cpu());
  EXPECT_EQ(instance.a.precision, Precision::f64);
}

TEST(MatricesFromArrays, AMalformedOneIsRefusedWithItsCause) {
  const auto expect_refused = [](const Matrix& matrix, const Cause& cause) {
    const CallersCsr sound;
    EXPECT_TRUE(matches(error_of<InputError>([&] { Transposition::from_arrays(matrix, on_cpu()); }), cause));
    EXPECT_TRUE(matches(error_of<InputError>([&] {
                          SparseProduct::from_arrays({sound.matrix(), matrix}, on_cpu());
                        }),
                        cause));
  };
  const std::vector<std::pair<CallersCsr, Cause>> cases{
      {{.rows = 3}, because(ErrorCode::inconsistent, "arrays")},
      {{.cols = sparse::max_dimension + 1}, because(ErrorCode::bad_header, "268435456")},
      {{.offsets = {}}, because(ErrorCode::inconsistent, "arrays")},
      {{.offsets = {0, 2, 4}}, because(ErrorCode::inconsistent, "offsets", "3")},
      {{.offsets = {0, 900, 3}}, because(ErrorCode::inconsistent, "row 2")},
      {{.columns = {0, 1}}, because(ErrorCode::inconsistent, "arrays")},
      {{.columns = {0, 2, 1}}, because(ErrorCode::inconsistent, "2 columns")},
      {{.columns = {1, 0, 1}}, because(ErrorCode::inconsistent, "ascend")},
      {{.values = {1, NAN, 3}}, because(ErrorCode::inconsistent, "finite")}};
  for (const auto& [csr, cause] : cases) expect_refused(csr.matrix(), cause);

  const CallersCsr csr;
  Matrix matrix = csr.matrix();
  matrix.layout = static_cast<Layout>(3);
  expect_refused(matrix, because(ErrorCode::bad_header, "layout"));
  matrix = csr.matrix();
  matrix.precision = {};
  expect_refused(matrix, because(ErrorCode::bad_header, "precision"));
  matrix = csr.matrix();
  const Array<std::byte> bytes(matrix.value_bytes() + 1);
  matrix.values = {bytes.subspan(1), nullptr};
  expect_refused(matrix, because(ErrorCode::bad_header, "aligned"));
  expect_refused(sparse::dense_matrix(2, 2, borrow(csr.values)), because(ErrorCode::inconsistent, "arrays"));
  EXPECT_THROW(SparseProduct::from_arrays({}, on_cpu()), InputError);
}

}  // namespace
}  // namespace seedjudge::test
