#pragma once

#include <string_view>
#include <vector>

#include "challenges/hypergraph/hypergraph.hpp"
#include "common/text_reader.hpp"

// What the text formats of hypergraphs have in common. Every fault is a FormatError.
namespace seedjudge::hypergraph {

/// By kind, and then by node.
using NodeWeights = std::vector<std::vector<Weight>>;

/// Takes the rest of the line as one more edge, whose pins count from `first_node`. Returns how many it lists.
std::size_t take_pins(TextReader& text, NodeId first_node, NodeId nodes, IdLists& pins);

/// Takes a header's last and optional number, which says how many weights a node has.
WeightKind take_weight_kinds(TextReader& text, std::string_view what, bool has_node_weights);

/// Takes the rest of the line as one more weight of each kind. The first line sets the number of kinds. Returns
/// whether this line has that number.
bool take_weights(TextReader& text, std::string_view what, std::vector<std::vector<Weight>>& by_kind);

Hypergraph with_weights(IdLists pins, NodeWeights node_weights, std::vector<Weight> edge_weights);

/// A file can name millions of nodes in a few bytes, and each takes a weight and an offset. Throws MachineError.
void require_memory_for_nodes(NodeId nodes);

}  // namespace seedjudge::hypergraph
