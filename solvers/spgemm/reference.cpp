#include "solvers/spgemm/cpu_solvers.hpp"

namespace seedjudge::spgemm {
namespace {

using namespace sparse;

template <class T>
Matrix gustavson(const Instance& instance, Layout wanted, Progress& progress) {
  const CsrView<T> a = instance.a.csr<T>();
  const CsrView<T> b = instance.b.csr<T>();
  const Array<T> sums(b.cols);
  const Array<bool> stored(b.cols);
  std::vector<Index> columns;
  const auto compute_row = [&](Index row) {
    if (row % 256 == 0) progress.heartbeat();
    for (const Index column : columns) sums[column] = stored[column] = false;
    columns.clear();
    for (Index i = a.offsets[row]; i < a.offsets[row + 1]; ++i)
      for (Index j = b.offsets[a.columns[i]]; j < b.offsets[a.columns[i] + 1]; ++j) {
        if (!std::exchange(stored[b.columns[j]], true)) columns.push_back(b.columns[j]);
        sums[b.columns[j]] += a.values[i] * b.values[j];
      }
  };

  std::uint64_t entries = 0;
  for (Index row = 0; row < a.rows; ++row) {
    compute_row(row);
    entries += columns.size();
  }
  const Draft<T> c{checked_shape(instance, entries, wanted), product_name};
  for (Index row = 0, at = 0; row < a.rows; c.row_index[++row] = at) {
    compute_row(row);
    std::sort(columns.begin(), columns.end());
    for (const Index column : columns) {
      c.columns[at] = column;
      c.values[at++] = sums[column];
    }
  }
  return c.finish();
}

}  // namespace

Matrix multiply_plainly(const Instance& instance, Layout wanted, Progress& progress) {
  refuse_plainly_oversized(instance);
  return with_value_type(instance.a.precision, [&]<class T>(T) { return gustavson<T>(instance, wanted, progress); });
}

}  // namespace seedjudge::spgemm
