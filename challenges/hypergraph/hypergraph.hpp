#pragma once

#include <cstdint>
#include <span>
#include <vector>

namespace seedjudge::hypergraph {

using NodeId = std::uint32_t;
using EdgeId = std::uint32_t;
using Weight = std::int64_t;

/// Lists of ids, stored end to end.
struct IdLists {
  std::vector<std::uint32_t> offsets{0};
  std::vector<std::uint32_t> ids;

  [[nodiscard]] std::uint32_t size() const { return static_cast<std::uint32_t>(offsets.size() - 1); }
  std::span<const std::uint32_t> operator[](std::uint32_t list) const {
    return {ids.data() + offsets[list], ids.data() + offsets[list + 1]};
  }
  /// Makes a list of the ids appended since the last one.
  void end_list() { offsets.push_back(static_cast<std::uint32_t>(ids.size())); }
  /// For each id below `id_count`, the lists that hold it, ascending.
  [[nodiscard]] IdLists transposed(std::uint32_t id_count) const;

  bool operator==(const IdLists&) const = default;
};

/// Every edge has at least one pin. Both kinds of list are strictly ascending. No weight is negative.
struct Hypergraph {
  IdLists pins;      ///< The nodes of each edge.
  IdLists incident;  ///< The edges of each node.
  std::vector<Weight> node_weights;
  std::vector<Weight> edge_weights;

  static Hypergraph weighted(IdLists pins, std::vector<Weight> node_weights, std::vector<Weight> edge_weights);
  /// All weights are 1.
  static Hypergraph unweighted(IdLists pins, NodeId nodes);

  [[nodiscard]] NodeId node_count() const { return incident.size(); }
  [[nodiscard]] EdgeId edge_count() const { return pins.size(); }
  [[nodiscard]] std::size_t pin_count() const { return pins.ids.size(); }
  [[nodiscard]] Weight total_node_weight() const;

  bool operator==(const Hypergraph&) const = default;
};

}  // namespace seedjudge::hypergraph
