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
  std::optional<long double> tolerance;  ///< Without one, the very bits are due.
  long double centre = value;            ///< From which the tolerance is measured.
};

struct DueMatrix {
  Index rows;
  Index cols;
  sparse::Precision precision;
  std::map<Position, Due> entries;

  [[nodiscard]] bool admits(const Matrix& answer) const {
    const auto given = entries_in(answer);
    const auto agree = [](const auto& one, const auto& due) {
      const auto& [value, tolerance, centre] = due.second;
      return one.first == due.first &&
             (tolerance ? one.second == value || std::abs(one.second - centre) <= *tolerance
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

/// The e for which a number other than zero is an odd multiple of 2^e.
inline int last_place_of(double number) {
  int place = std::ilogb(number);
  while (std::fmod(std::scalbn(number, -place), 1) != 0) --place;
  return place;
}

template <class T>
Due sum_of(const std::vector<std::pair<T, T>>& factors) {
  using Limits = std::numeric_limits<T>;
  const auto fits = [](long double magnitude, int place) {
    return place >= Limits::min_exponent - Limits::digits && magnitude <= std::scalbn(1.0L, place + Limits::digits);
  };
  T ordered = 0;
  long double positive = 0;
  long double negative = 0;
  int t = 0;
  int last_place = 4000;
  bool exact_products = true;
  for (const auto& [x, y] : factors) {
    ordered += x * y;
    const long double product = static_cast<long double>(x) * y;
    if (product == 0) continue;
    ++t;
    (product > 0 ? positive : negative) += std::abs(product);
    last_place = std::min(last_place, last_place_of(x) + last_place_of(y));
    exact_products &= fits(std::abs(product), last_place_of(x) + last_place_of(y));
  }
  if (t <= 1 || (t == 2 && exact_products) || fits(std::max(positive, negative), last_place)) return {ordered, 0};
  const long double u = Limits::epsilon() / 2;
  const long double eta = Limits::denorm_min();
  return {ordered, 513.0L / 512 * t * u * (positive + negative) + t * eta, positive - negative};
}

template <class T>
std::map<Position, Due> product_in(const Entries& a, const Entries& b) {
  std::map<Position, std::vector<std::pair<T, T>>> factors;
  for (const auto& [left, x] : a)
    for (auto right = b.lower_bound({left.second, 0}); right != b.lower_bound({left.second + 1, 0}); ++right)
      factors[{left.first, right->first.second}].emplace_back(x, right->second);
  std::map<Position, Due> due;
  for (const auto& [position, terms] : factors) due[position] = sum_of(terms);
  return due;
}

inline DueMatrix product_of(const Matrix& a, const Matrix& b) {
  const auto product = a.precision == sparse::Precision::f32 ? product_in<float> : product_in<double>;
  return {a.rows, b.cols, a.precision, product(entries_in(a).value(), entries_in(b).value())};
}

}  // namespace seedjudge::brute_force
