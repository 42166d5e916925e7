// Builds each row of the product by listing its terms, sorting them by column and adding up equal columns.
//
// $ build/solver solve spgemm --track family=uniform,n=100000 --seed demo --solver mine
#include <algorithm>

#include "challenges/spgemm/challenge.hpp"
#include "solvers/solver.hpp"

namespace {

using namespace seedjudge;
using namespace seedjudge::sparse;

template <class T>
struct Entry {
  Index column;
  T value;
};

template <class T>
std::vector<Entry<T>> product_row(const CsrView<T>& a, const CsrView<T>& b, Index row) {
  std::vector<Entry<T>> terms;
  for (Index i = a.offsets[row]; i < a.offsets[row + 1]; ++i) {
    const Index k = a.columns[i];
    for (Index j = b.offsets[k]; j < b.offsets[k + 1]; ++j) terms.push_back({b.columns[j], a.values[i] * b.values[j]});
  }
  // A stable sort keeps the terms of each column in the order in which the rules add them.
  std::ranges::stable_sort(terms, {}, &Entry<T>::column);
  std::vector<Entry<T>> sums;
  for (const auto [column, value] : terms) {
    if (sums.empty() || sums.back().column != column) sums.push_back({column, 0});
    sums.back().value += value;
  }
  return sums;
}

template <class T>
Matrix multiply(const spgemm::Instance& instance, ThreadPool& threads) {
  const CsrView<T> a = instance.a.csr<T>();
  std::vector<std::vector<Entry<T>>> rows(a.rows);
  std::vector<Index> offsets(a.rows + 1);
  threads.run_ranges(a.rows, /*grain=*/256, [&](Index begin, Index end) {
    for (Index row = begin; row < end; ++row) {
      rows[row] = product_row(a, instance.b.csr<T>(), row);
      offsets[row] = rows[row].size();
    }
  });

  const Draft<T> c{instance.result_shape().with_entries(counts_to_offsets(offsets), "the product"), "the product"};
  std::ranges::copy(offsets, c.row_index.begin());
  for (Index row = 0, at = 0; row < a.rows; ++row) {
    for (const auto [column, value] : rows[row]) {
      c.columns[at] = column;
      c.values[at++] = value;
    }
  }
  return c.finish();
}

Solved<Matrix> solve(const spgemm::Instance& instance, const SolveRequest& request) {
  ThreadPool& threads = request.context.threads;
  return {instance.a.precision == Precision::f32 ? multiply<float>(instance, threads)
                                                 : multiply<double>(instance, threads)};
}

const SolverRegistration<spgemm::SparseProduct> registration{{.name = "mine", .summary = "Sorts each row's terms"},
                                                             solve};

}  // namespace
