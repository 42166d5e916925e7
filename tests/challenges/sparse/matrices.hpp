#pragma once

#include <cmath>
#include <map>
#include <set>

#include "challenges/spgemm/challenge.hpp"
#include "challenges/transpose/challenge.hpp"
#include "common/random.hpp"
#include "solvers/solver.hpp"
#include "tests/support/scratch.hpp"
#include "tests/support/support.hpp"

namespace seedjudge::test {

using sparse::Index;
using sparse::Layout;
using sparse::Matrix;
using sparse::Precision;
using spgemm::SparseProduct;
using transpose::Transposition;

inline Context on_cpu() {
  static ThreadPool threads{3};
  return {threads};
}

/// Values by row and column, from 0.
using Entries = std::map<std::pair<Index, Index>, double>;

inline Matrix matrix_of(Index rows, Index cols, const Entries& entries, Precision precision = Precision::f64) {
  const sparse::Draft<double> draft{{Layout::csr, Precision::f64, rows, cols, static_cast<Index>(entries.size())}, ""};
  for (Index at = 0; const auto& [position, value] : entries) {
    ++draft.row_index[position.first];
    draft.columns[at] = position.second;
    draft.values[at++] = value;
  }
  sparse::counts_to_offsets(draft.row_index);
  return to_precision(draft.finish(), precision);
}

using Rows = std::vector<std::vector<Index>>;

/// Each row's columns must rise.
inline Matrix pattern_of(Index cols, const Rows& rows) {
  Index entries = 0;
  for (const auto& row : rows) entries += row.size();
  const sparse::Draft<float> draft{{Layout::csr, Precision::f32, static_cast<Index>(rows.size()), cols, entries}, ""};
  for (Index row = 0; row < rows.size(); ++row)
    draft.row_index[row + 1] =
        std::ranges::copy(rows[row], draft.columns.data() + draft.row_index[row]).out - draft.columns.data();
  return draft.finish();
}

/// Different columns in order, with the first and the last of the span.
inline std::vector<Index> spread(Index count, Index first, Index span, Random& random) {
  std::set<Index> columns{first};
  if (count > 1) columns.insert(first + span - 1);
  while (columns.size() < count) columns.insert(first + random.below(span));
  return {columns.begin(), columns.end()};
}

inline Entries entries_of(const Matrix& matrix) {
  const Matrix coo = to_precision(to_coo(matrix, on_cpu().threads), Precision::f64);
  Entries entries;
  for (Index at = 0; at < coo.entries; ++at)
    entries[{coo.row_index[at], coo.columns[at]}] = coo.values_as<double>()[at];
  return entries;
}

inline std::string hash_of(const Matrix& matrix) { return hash_matrix(matrix, on_cpu().threads).hex(); }

template <class Challenge>
typename Challenge::Instance seeded(std::string_view track, const Context& context = on_cpu()) {
  // Its four words combine to 1.
  return Challenge::generate(Settings::parse(track), Seed::from_text("01" + std::string(62, '0')), context);
}

/// The same entries with values of both signs and many magnitudes, so that the order of a sum shows in its bits.
inline Matrix with_rough_values(const Matrix& matrix, Precision precision) {
  const Array<double> values(matrix.entries);
  Random random{matrix.entries};
  for (double& value : values) value = std::ldexp(random.below(~Index{0}) - 2e9, -static_cast<int>(random.below(40)));
  Matrix rough = matrix;
  rough.precision = Precision::f64;
  rough.values = values.bytes();
  return to_precision(rough, precision);
}

inline spgemm::Instance product_of(const Matrix& a, const Matrix& b) {
  return spgemm::make_instance(a, b, on_cpu().threads);
}

template <class Instance>
Matrix solve(std::string_view name, const Instance& instance, std::string_view settings = "",
             const Context& context = on_cpu()) {
  const Solver& solver = find_solver(std::is_same_v<Instance, spgemm::Instance> ? "spgemm" : "transpose", name);
  const SolveRequest request{context, Settings::parse(settings).completed(solver.info.settings, "setting")};
  return solver.solve(AnyInstance::holding(instance), request).solution.template as<Matrix>();
}

inline Verdict verdict_on(const spgemm::Instance& instance, const Matrix& answer) {
  return SparseProduct::verify(instance, answer, Seed::from_text("verifier"), on_cpu());
}
inline Verdict verdict_on(const transpose::Instance& instance, const Matrix& answer) {
  return Transposition::verify(instance, answer, Seed{}, on_cpu());
}

/// The rejection's message, or "valid".
template <class Instance>
std::string ruling(const Instance& instance, const Matrix& answer) {
  const Verdict verdict = verdict_on(instance, answer);
  return verdict.rejection ? verdict.rejection->message : "valid";
}

}  // namespace seedjudge::test
