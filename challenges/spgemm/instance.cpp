#include "challenges/spgemm/instance.hpp"

#include <atomic>
#include <cmath>
#include <limits>
#include <mutex>

#include "challenges/sparse/structure.hpp"
#include "common/error.hpp"
#include "common/text/format.hpp"

namespace seedjudge::spgemm {
namespace {

using namespace sparse;

struct Survey {
  double largest = 0;  ///< In magnitude.
  bool counting_numbers = true;
  Index longest_row = 0;
};

template <class T>
Survey survey(const Matrix& matrix, ThreadPool& threads) {
  const CsrView<T> csr = matrix.csr<T>();
  std::mutex mutex;
  Survey all;
  run_row_ranges(matrix.row_index, threads, [&](Index begin, Index end) {
    Survey part;
    for (Index row = begin; row < end; ++row) part.longest_row = std::max(part.longest_row, csr.length(row));
    for (Index at = csr.offsets[begin]; at < csr.offsets[end]; ++at) {
      const T value = csr.values[at];
      part.largest = std::max<double>(part.largest, std::abs(value));
      part.counting_numbers &= value >= 1 && value < exact_limit && value == static_cast<T>(static_cast<int>(value));
    }
    const std::lock_guard lock{mutex};
    all = {std::max(all.largest, part.largest), all.counting_numbers && part.counting_numbers,
           std::max(all.longest_row, part.longest_row)};
  });
  return all;
}

std::uint64_t count_products(const Matrix& a, const Matrix& b, ThreadPool& threads) {
  std::atomic<std::uint64_t> total = 0;
  run_row_ranges(a.row_index, threads, [&](Index begin, Index end) {
    std::uint64_t products = 0;
    for (Index at = a.row_index[begin]; at < a.row_index[end]; ++at)
      products += b.row_index[a.columns[at] + 1] - b.row_index[a.columns[at]];
    total += products;
  });
  return total;
}

template <class T>
void refuse_overflow(CsrView<T> a, CsrView<T> b) {
  const Array<T> sums(b.cols);
  for (Index row = 0; row < a.rows; ++row) {
    const auto for_each_product = [&](auto visit) {
      for (Index i = a.offsets[row]; i < a.offsets[row + 1]; ++i)
        for (Index j = b.offsets[a.columns[i]]; j < b.offsets[a.columns[i] + 1]; ++j)
          visit(b.columns[j], a.values[i] * b.values[j]);
    };
    for_each_product([&](Index column, T product) {
      if (!std::isfinite(sums[column] += std::abs(product)))
        throw InputError{ErrorCode::overflow, formatted("row {}, column {} of the product overflows {}", row + 1,
                                                        column + 1, name_of(precision_of<T>))};
    });
    for_each_product([&](Index column, T /*product*/) { sums[column] = 0; });
  }
}

}  // namespace

Instance make_instance(Matrix a, Matrix b, ThreadPool& threads) {
  require_matching_factors(a, b);
  Instance instance{std::move(a), std::move(b)};
  instance.products = count_products(instance.a, instance.b, threads);
  with_value_type(instance.a.precision, [&]<class T>(T) {
    const Survey left = survey<T>(instance.a, threads);
    const Survey right = instance.is_square_of_a() ? left : survey<T>(instance.b, threads);
    const double bound = left.largest * right.largest * left.longest_row;
    if (left.counting_numbers && right.counting_numbers && bound < exact_limit)
      instance.largest_entry = static_cast<Index>(bound);
    // A rounded addition grows a sum by at most twice its term, so only a large bound needs the full check.
    if (!(bound < std::numeric_limits<T>::max() / 4)) refuse_overflow(instance.a.csr<T>(), instance.b.csr<T>());
  });
  return instance;
}

}  // namespace seedjudge::spgemm
