#include "challenges/hypergraph/files/formats.hpp"

#include "challenges/hypergraph/files/file_lines.hpp"
#include "challenges/hypergraph/limits.hpp"
#include "common/text/format.hpp"

namespace seedjudge::hypergraph {
namespace {

struct PatohHeader {
  NodeId first_node = 0;
  NodeId nodes = 0;
  EdgeId edges = 0;
  std::size_t pins = 0;
  bool has_node_weights = false;
  bool has_edge_weights = false;
  WeightKind kinds = 1;
};

PatohHeader read_patoh_header(TextReader& text) {
  constexpr std::string_view form = "the PaToH header 'BASE CELLS NETS PINS [SCHEME [CONSTRAINTS]]'";
  if (!text.next_filled_line())
    text.fail_file(ErrorCode::empty_file, formatted("the file is empty; it needs {}", form));
  PatohHeader header{.first_node = static_cast<NodeId>(text.integer("the PaToH header's index base", 0, 1)),
                     .nodes = static_cast<NodeId>(text.integer("the PaToH header's number of cells", 1, max_nodes)),
                     .edges = static_cast<EdgeId>(text.integer("the PaToH header's number of nets", 0, max_edges)),
                     .pins = static_cast<std::size_t>(text.integer("the PaToH header's number of pins", 0, max_pins))};
  const auto scheme = text.at_line_end() ? 0 : text.integer("the PaToH header's weighting scheme", 0, 3);
  header.has_node_weights = scheme % 2 == 1;
  header.has_edge_weights = scheme >= 2;
  header.kinds = take_weight_kinds(text, "the PaToH header's number of constraints", header.has_node_weights);
  text.expect_line_end(form);
  return header;
}

/// The weights follow each other, cell by cell, on any number of lines.
NodeWeights read_cell_weights(TextReader& text, const PatohHeader& header) {
  NodeWeights weights(header.kinds);
  for (NodeId node = 0; node < header.nodes; ++node) {
    for (std::vector<Weight>& of_kind : weights) {
      if (text.at_line_end() && !text.next_filled_line())
        text.fail_file(ErrorCode::truncated,
                       formatted("the file ends after the weights of {} of the {} cells that the PaToH header promises",
                                 node, header.nodes));
      of_kind.push_back(text.integer("a cell weight", 0, max_weight));
    }
  }
  return weights;
}

}  // namespace

Hypergraph read_patoh(TextReader text) {
  text.set_comment('%');
  const PatohHeader header = read_patoh_header(text);
  IdLists pins;
  std::vector<Weight> edge_weights;
  std::size_t listed = 0;
  while (pins.size() < header.edges) {
    if (!text.next_filled_line())
      text.fail_file(
          ErrorCode::truncated,
          formatted("the file ends after {} of the {} nets that the PaToH header promises", pins.size(), header.edges));
    edge_weights.push_back(header.has_edge_weights ? text.integer("a net weight", 0, max_weight) : 1);
    listed += take_pins(text, header.first_node, header.nodes, pins);
  }
  if (listed != header.pins)
    text.fail_file(ErrorCode::count_mismatch,
                   formatted("the PaToH header promises {} pins, but the file holds {}", header.pins, listed));
  NodeWeights node_weights = header.has_node_weights ? read_cell_weights(text, header) : NodeWeights(1);
  if (!text.at_line_end() || text.next_filled_line())
    text.fail(ErrorCode::trailing_data, "more numbers than the PaToH header promises");
  require_memory_for_nodes(header.nodes);
  node_weights[0].resize(header.nodes, 1);
  return with_weights(std::move(pins), std::move(node_weights), std::move(edge_weights));
}

}  // namespace seedjudge::hypergraph
