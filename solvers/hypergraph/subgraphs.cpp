#include "solvers/hypergraph/subgraphs.hpp"

namespace seedjudge::hypergraph {

std::vector<Subgraph> split(const Hypergraph& graph, Objective objective, std::span<const std::uint32_t> piece_of,
                            std::uint32_t pieces) {
  std::vector<Subgraph> subgraphs(pieces);
  std::vector<NodeId> renamed(graph.node_count());
  for (NodeId node = 0; node < graph.node_count(); ++node) {
    if (piece_of[node] >= pieces) continue;
    Subgraph& piece = subgraphs[piece_of[node]];
    renamed[node] = static_cast<NodeId>(piece.nodes.size());
    piece.nodes.push_back(node);
    piece.graph.node_weights.push_back(graph.node_weights[node]);
  }

  std::vector<Hypergraph*> touched;
  for (EdgeId edge = 0; edge < graph.edge_count(); ++edge) {
    for (const NodeId pin : graph.pins[edge]) {
      if (piece_of[pin] >= pieces) continue;
      Hypergraph& piece = subgraphs[piece_of[pin]].graph;
      if (piece.pins.ids.size() == piece.pins.offsets.back()) touched.push_back(&piece);
      piece.pins.ids.push_back(renamed[pin]);
    }
    // An edge that spans two pieces is cut whatever happens inside them.
    const std::size_t fewest_pins = objective == Objective::cut ? std::max<std::size_t>(2, graph.pins[edge].size()) : 2;
    for (Hypergraph* piece : touched) {
      if (piece->pins.ids.size() - piece->pins.offsets.back() >= fewest_pins) {
        piece->pins.end_list();
        piece->edge_weights.push_back(graph.edge_weights[edge]);
      }
      piece->pins.ids.resize(piece->pins.offsets.back());
    }
    touched.clear();
  }
  for (auto& [piece, nodes] : subgraphs) piece.incident = piece.pins.transposed(static_cast<NodeId>(nodes.size()));
  return subgraphs;
}

}  // namespace seedjudge::hypergraph
