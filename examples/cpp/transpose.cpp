// Transposes a sparse matrix by a counting sort on its columns, and a dense one entry by entry.
//
// $ build/solver solve transpose --track family=uniform,n=100000 --seed demo --solver mine
#include "challenges/transpose/challenge.hpp"
#include "solvers/solver.hpp"

namespace {

using namespace seedjudge;
using namespace seedjudge::sparse;

template <class T>
Matrix transposed(const Matrix& a) {
  const T* values = a.values_as<T>();
  const Draft<T> t{a.transposed(), "the transpose"};
  if (a.layout == Layout::dense) {
    for (Index i = 0; i < a.entries; ++i) t.values[i % a.cols * a.rows + i / a.cols] = values[i];
    return t.finish();
  }

  for (const Index column : a.columns) ++t.row_index[column];
  counts_to_offsets(t.row_index);
  std::vector<Index> next(t.row_index.begin(), t.row_index.end());
  for (Index row = 0; row < a.rows; ++row) {
    for (Index i = a.row_index[row]; i < a.row_index[row + 1]; ++i) {
      const Index at = next[a.columns[i]]++;
      t.columns[at] = row;
      t.values[at] = values[i];
    }
  }
  return t.finish();
}

Solved<Matrix> solve(const transpose::Instance& instance, const SolveRequest& /*request*/) {
  const Matrix& a = instance.matrix;
  return {a.precision == Precision::f32 ? transposed<float>(a) : transposed<double>(a)};
}

const SolverRegistration<transpose::Transposition> registration{{.name = "mine", .summary = "A counting sort"}, solve};

}  // namespace
