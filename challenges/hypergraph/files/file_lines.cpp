#include "challenges/hypergraph/files/file_lines.hpp"

#include <algorithm>

#include "challenges/hypergraph/limits.hpp"
#include "common/system/memory.hpp"
#include "common/text/format.hpp"

namespace seedjudge::hypergraph {

std::size_t take_pins(TextReader& text, NodeId first_node, NodeId nodes, IdLists& pins) {
  if (text.at_line_end()) text.fail(ErrorCode::missing_value, "the edge has a weight but no pin");
  auto& ids = pins.ids;
  while (!text.at_line_end()) {
    if (ids.size() == max_pins)
      text.fail(ErrorCode::limit_exceeded, formatted("more pins than the limit of {}", max_pins));
    ids.push_back(static_cast<NodeId>(text.integer("a pin", first_node, first_node + nodes - 1) - first_node));
  }
  const std::size_t listed = ids.size() - pins.offsets.back();
  pins.end_set();
  return listed;
}

WeightKind take_weight_kinds(TextReader& text, std::string_view what, bool has_node_weights) {
  const auto kinds = static_cast<WeightKind>(text.at_line_end() ? 1 : text.integer(what, 0, max_weight_kinds));
  if (kinds > 1 && !has_node_weights)
    text.fail(ErrorCode::bad_header,
              formatted("{} is {}, but the number before it says that the nodes have no weights", what, kinds));
  return std::max<WeightKind>(1, kinds);
}

bool take_weights(TextReader& text, std::string_view what, std::vector<std::vector<Weight>>& by_kind) {
  const bool is_first = by_kind.empty();
  std::size_t kind = 0;
  for (; !text.at_line_end() && (is_first || kind < by_kind.size()); ++kind) {
    if (kind == max_weight_kinds)
      text.fail(ErrorCode::limit_exceeded, formatted("more kinds of weight than the limit of {}", max_weight_kinds));
    if (is_first) by_kind.emplace_back();
    by_kind[kind].push_back(text.integer(what, 0, max_weight));
  }
  return kind == by_kind.size() && text.at_line_end();
}

void require_memory_for_nodes(NodeId nodes) {
  require_memory(nodes * (sizeof(Weight) + sizeof(std::uint32_t)), formatted("a hypergraph of {} nodes", nodes));
}

Hypergraph with_weights(IdLists pins, NodeWeights node_weights, std::vector<Weight> edge_weights) {
  Hypergraph graph = Hypergraph::weighted(std::move(pins), std::move(node_weights[0]), std::move(edge_weights));
  std::move(node_weights.begin() + 1, node_weights.end(), std::back_inserter(graph.further_node_weights));
  return graph;
}

}  // namespace seedjudge::hypergraph
