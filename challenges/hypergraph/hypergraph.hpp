#pragma once

#include <cstdint>
#include <span>
#include <vector>

#include "common/system/borrowing_vector.hpp"

namespace seedjudge::hypergraph {

using NodeId = std::uint32_t;
using EdgeId = std::uint32_t;
using Weight = std::int64_t;
using Weights = BorrowingVector<Weight>;
/// The index, from 0, of one of a node's several weights, such as area and power.
using WeightKind = std::uint32_t;

/// Lists of ids, stored end to end.
struct IdLists {
  BorrowingVector<std::uint32_t> offsets{0};
  BorrowingVector<std::uint32_t> ids;

  [[nodiscard]] std::uint32_t size() const { return static_cast<std::uint32_t>(offsets.size() - 1); }
  std::span<const std::uint32_t> operator[](std::uint32_t list) const {
    return {ids.data() + offsets[list], ids.data() + offsets[list + 1]};
  }
  /// Ends the current list, which holds the ids appended since the previous list ended.
  void end_list() { offsets.push_back(static_cast<std::uint32_t>(ids.size())); }
  /// Works like `end_list`, but also sorts the list and removes duplicates.
  void end_set();
  /// For each id below `id_count`, the lists that hold it, ascending.
  [[nodiscard]] IdLists transposed(std::uint32_t id_count) const;

  bool operator==(const IdLists&) const = default;
};

/// Every edge has at least one pin. Both kinds of list are strictly ascending. No weight is negative.
struct Hypergraph {
  IdLists pins;          ///< The nodes of each edge.
  IdLists incident;      ///< The edges of each node.
  Weights node_weights;  ///< The first kind of weight, which is usually the only one.
  Weights edge_weights;
  std::vector<Weights> further_node_weights;  ///< The other kinds of weight, indexed by kind - 1 and then by node.

  static Hypergraph weighted(IdLists pins, Weights node_weights, Weights edge_weights);
  /// All weights are 1.
  static Hypergraph unweighted(IdLists pins, NodeId nodes);

  [[nodiscard]] NodeId node_count() const { return incident.size(); }
  [[nodiscard]] EdgeId edge_count() const { return pins.size(); }
  [[nodiscard]] std::size_t pin_count() const { return pins.ids.size(); }
  [[nodiscard]] WeightKind weight_kinds() const { return static_cast<WeightKind>(1 + further_node_weights.size()); }
  [[nodiscard]] const Weights& node_weights_of(WeightKind kind) const {
    return kind == 0 ? node_weights : further_node_weights[kind - 1];
  }
  [[nodiscard]] Weight total_node_weight(WeightKind kind = 0) const;

  bool operator==(const Hypergraph&) const = default;
};

}  // namespace seedjudge::hypergraph
