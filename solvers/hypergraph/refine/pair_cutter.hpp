#pragma once

#include <array>
#include <vector>

#include "solvers/hypergraph/partition_state.hpp"
#include "solvers/hypergraph/refine/flow_network.hpp"

namespace seedjudge::hypergraph {

/// Two parts, and edges that have pins in both.
struct Border {
  std::array<PartId, 2> parts;
  std::vector<EdgeId> edges;
  Weight weight = 0;
};

/// Looks for a cheaper border between two parts, within their limits. One object serves many pairs in turn.
class PairCutter {
 public:
  explicit PairCutter(const PartitionState& state) : state_{state}, graph_{state.problem().graph} {}

  /// The nodes that should change sides, if any. It looks at a region of up to `most_pins`, and its work is in
  /// proportion.
  std::vector<NodeId> cut(const Border& border, std::size_t most_pins);

 private:
  using Vertex = FlowNetwork::Vertex;

  /// An edge with pins in the region.
  struct Net {
    EdgeId edge;
    std::array<std::uint32_t, 2> pins_inside{};
    std::array<bool, 2> is_explored{};
  };

  std::uint32_t net_of(EdgeId edge);
  /// Adds the nodes of one side that are nearest to the border, and returns their weight.
  Weight grow_region(const Border& border, std::size_t side, std::size_t most_pins);
  /// Adds the links and vertices of the nets, and returns the capacity of those that are cut now. Capacities are
  /// twice the weights.
  Weight link_nets(const Border& border, std::vector<Weight>& vertex_weights, std::vector<FlowNetwork::Link>& links);

  const PartitionState& state_;
  const Hypergraph& graph_;
  std::vector<NodeId> region_;
  std::vector<Net> nets_;
  std::vector<bool> is_in_region_;
  std::vector<std::uint32_t> net_numbers_;  ///< Per edge, counted from 1.
};

}  // namespace seedjudge::hypergraph
