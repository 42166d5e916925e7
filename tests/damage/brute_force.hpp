#pragma once

#include <algorithm>
#include <bit>
#include <cmath>
#include <limits>
#include <map>
#include <optional>
#include <set>

#include "challenges/hypergraph/instance.hpp"
#include "challenges/sparse/matrix.hpp"

// The rules, word for word, with no thought of speed and no code of the verifiers'.
namespace seedjudge::brute_force {

using sparse::Index;
using sparse::Matrix;

/// Nothing for an invalid partition.
inline std::optional<hypergraph::Weight> quality_of(const hypergraph::Instance& instance,
                                                    const hypergraph::Partition& partition) {
  using namespace hypergraph;
  const auto& [graph, rules, track, baseline] = instance;
  if (partition.size() != graph.node_count()) return std::nullopt;
  for (NodeId node = 0; node < rules.fixed.size(); ++node)
    if (rules.fixed[node] != free_node && rules.fixed[node] != partition[node]) return std::nullopt;
  for (WeightKind kind = 0; kind < graph.weight_kinds(); ++kind) {
    std::map<PartId, Weight> weight_of;
    for (NodeId node = 0; node < graph.node_count(); ++node)
      weight_of[partition[node]] += graph.node_weights_of(kind)[node];
    if (weight_of.size() != rules.parts) return std::nullopt;
    for (const auto& [part, weight] : weight_of)
      if (part >= rules.parts || weight < rules.limits(part, kind).least || weight > rules.limits(part, kind).most)
        return std::nullopt;
  }

  Weight cost = 0;
  for (EdgeId edge = 0; edge < graph.edge_count(); ++edge) {
    std::set<PartId> touched;
    for (const NodeId pin : graph.pins[edge]) touched.insert(partition[pin]);
    const Weight surplus = std::ssize(touched) - 1;
    cost += graph.edge_weights[edge] * (rules.objective == Objective::km1 ? surplus : std::min<Weight>(surplus, 1));
  }
  return -cost;
}

using Position = std::pair<Index, Index>;
using Entries = std::map<Position, double>;

/// Nothing unless the arrays fit the shape, and the entries lie within it in order, with no position twice.
inline std::optional<Entries> entries_in(const Matrix& matrix) {
  using sparse::Layout;
  const auto& offsets = matrix.row_index;
  if (offsets.size() != matrix.row_index_size() || matrix.columns.size() != matrix.columns_size() ||
      matrix.values.size() != matrix.value_bytes())
    return std::nullopt;
  if (matrix.layout == Layout::dense && matrix.entries != std::uint64_t{matrix.rows} * matrix.cols) return std::nullopt;
  if (matrix.layout == Layout::csr &&
      (offsets.front() != 0 || offsets.back() != matrix.entries || !std::ranges::is_sorted(offsets)))
    return std::nullopt;

  Entries entries;
  for (Index at = 0, csr_row = 0; at < matrix.entries; ++at) {
    while (matrix.layout == Layout::csr && offsets[csr_row + 1] <= at) ++csr_row;
    const Position position = matrix.layout == Layout::dense ? Position{at / matrix.cols, at % matrix.cols}
                              : matrix.layout == Layout::csr ? Position{csr_row, matrix.columns[at]}
                                                             : Position{matrix.row_index[at], matrix.columns[at]};
    if (position.first >= matrix.rows || position.second >= matrix.cols) return std::nullopt;
    if (at > 0 && position <= entries.rbegin()->first) return std::nullopt;
    entries[position] =
        matrix.precision == sparse::Precision::f32 ? matrix.values_as<float>()[at] : matrix.values_as<double>()[at];
  }
  return entries;
}

/// What an answer must hold in one position.
struct Due {
  double value = 0;
  std::optional<double> tolerance;  ///< Without one, the very bits are due.
};

struct DueMatrix {
  Index rows;
  Index cols;
  sparse::Precision precision;
  std::map<Position, Due> entries;

  [[nodiscard]] bool admits(const Matrix& answer) const {
    const auto given = entries_in(answer);
    const auto agree = [](const auto& one, const auto& due) {
      const auto& [value, tolerance] = due.second;
      return one.first == due.first &&
             (tolerance ? std::abs(one.second - value) <= *tolerance
                        : std::bit_cast<std::uint64_t>(one.second) == std::bit_cast<std::uint64_t>(value));
    };
    return answer.rows == rows && answer.cols == cols && answer.precision == precision && given &&
           std::equal(given->begin(), given->end(), entries.begin(), entries.end(), agree);
  }
};

inline DueMatrix transpose_of(const Matrix& matrix) {
  DueMatrix due{matrix.cols, matrix.rows, matrix.precision};
  const Entries entries = entries_in(matrix).value();
  for (const auto& [position, value] : entries) due.entries[{position.second, position.first}] = {value};
  return due;
}

/// Whether all values are positive whole numbers, so small that every sum of products is exact.
inline bool multiply_exactly(const Entries& a, const Entries& b) {
  constexpr double exact_below = 1 << 24;
  double bound = 1;
  for (const Entries* factor : {&a, &b}) {
    double largest = 0;
    for (const auto& [position, value] : *factor) {
      if (value < 1 || value >= exact_below || value != std::floor(value)) return false;
      largest = std::max(largest, value);
    }
    bound *= largest;
  }
  std::map<Index, int> row_lengths;
  for (const auto& [position, value] : a)
    if (++row_lengths[position.first] * bound >= exact_below) return false;
  return true;
}

template <class T>
std::map<Position, Due> product_in(const Entries& a, const Entries& b) {
  std::map<Position, std::vector<T>> products;
  for (const auto& [left, x] : a)
    for (auto right = b.lower_bound({left.second, 0}); right != b.lower_bound({left.second + 1, 0}); ++right)
      products[{left.first, right->first.second}].push_back(static_cast<T>(x) * static_cast<T>(right->second));

  const bool exact = multiply_exactly(a, b);
  std::map<Position, Due> due;
  for (const auto& [position, terms] : products) {
    T sum = 0;
    double magnitude = 0;
    for (const T term : terms) {
      sum += term;
      magnitude += std::abs(term);
    }
    const double t = terms.size();
    const double u = std::numeric_limits<T>::epsilon() / 2;
    due[position] = {sum, exact ? 0 : 4 * t * u * magnitude + 2 * t * std::numeric_limits<T>::denorm_min()};
  }
  return due;
}

inline DueMatrix product_of(const Matrix& a, const Matrix& b) {
  const auto product = a.precision == sparse::Precision::f32 ? product_in<float> : product_in<double>;
  return {a.rows, b.cols, a.precision, product(entries_in(a).value(), entries_in(b).value())};
}

}  // namespace seedjudge::brute_force
