#include "challenges/hypergraph/files/formats.hpp"

#include <algorithm>

#include "challenges/hypergraph/files/file_lines.hpp"
#include "challenges/hypergraph/limits.hpp"
#include "common/error.hpp"
#include "common/output_file.hpp"
#include "common/text/format.hpp"

namespace seedjudge::hypergraph {
namespace {

// The header's third number, fmt, is the sum of the codes for the weights that the file has.
constexpr int edge_weights_code = 1;
constexpr int node_weights_code = 10;

class HmetisReader {
 public:
  HmetisReader(TextReader text, NodeId first_node) : text_{std::move(text)}, first_node_{first_node} {
    text_.set_comment('%');
  }

  Hypergraph read() && {
    read_header();
    while (pins_.size() < edges_) read_edge();
    for (NodeId node = 0; has_node_weights_ && node < nodes_; ++node) read_node_weights(node);
    if (text_.next_filled_line())
      text_.fail(ErrorCode::trailing_data,
                 formatted("more lines than the header promises ({} edges and {} node weights)", edges_,
                           has_node_weights_ ? formatted("{}", nodes_) : "no"));
    require_memory_for_nodes(nodes_);
    if (!has_node_weights_) node_weights_.emplace_back(nodes_, 1);
    return with_weights(std::move(pins_), std::move(node_weights_), std::move(edge_weights_));
  }

 private:
  void read_header() {
    if (!text_.next_filled_line())
      text_.fail_file(ErrorCode::empty_file, "the file is empty; it needs the header 'EDGES NODES [FMT]'");
    edges_ = static_cast<EdgeId>(text_.integer("the header's number of edges", 0, max_edges));
    nodes_ = static_cast<NodeId>(text_.integer("the header's number of nodes", 1, max_nodes));
    const auto code = text_.at_line_end() ? 0 : text_.integer("the header's fmt (0, 1, 10 or 11)", 0, 11);
    if (code % node_weights_code > edge_weights_code)
      text_.fail(ErrorCode::bad_header, formatted("the header's fmt is {}; it must be 0, 1, 10 or 11", code));
    text_.expect_line_end("the header 'EDGES NODES [FMT]'");
    has_edge_weights_ = code % node_weights_code == edge_weights_code;
    has_node_weights_ = code >= node_weights_code;
  }

  void read_edge() {
    next_record("edges", pins_.size(), edges_);
    edge_weights_.push_back(has_edge_weights_ ? text_.integer("an edge weight", 0, max_weight) : 1);
    take_pins(text_, first_node_, nodes_, pins_);
  }

  void read_node_weights(NodeId node) {
    next_record("node weights", node, nodes_);
    if (!take_weights(text_, "a node weight", node_weights_))
      fail_count(ErrorCode::count_mismatch,
                 formatted("line {} holds another number of weights than the first node's {}", text_.line_number(),
                           node_weights_.size()));
  }

  void next_record(std::string_view records, std::size_t found, std::size_t promised) {
    std::size_t blank_line = 0;
    while (text_.next_line()) {
      if (!text_.at_line_end()) {
        if (blank_among_edges_ == 0 && pins_.size() < edges_) blank_among_edges_ = blank_line;
        return;
      }
      if (blank_line == 0) blank_line = text_.line_number();
    }
    fail_count(ErrorCode::truncated,
               formatted("the file ends after {} of the {} {} that the header promises", found, promised, records));
  }

  /// Blank lines are skipped. But if the counts then do not match, a blank line was probably an edge with no pins, so
  /// the error points there.
  [[noreturn]] void fail_count(ErrorCode code, const std::string& symptom) const {
    if (blank_among_edges_ != 0)
      text_.fail_at(ErrorCode::missing_value, blank_among_edges_, "an edge has no pin, and so " + symptom);
    text_.fail_file(code, symptom);
  }

  TextReader text_;
  NodeId first_node_;
  EdgeId edges_ = 0;
  NodeId nodes_ = 0;
  bool has_edge_weights_ = false;
  bool has_node_weights_ = false;
  std::size_t blank_among_edges_ = 0;
  IdLists pins_;
  std::vector<Weight> edge_weights_;
  NodeWeights node_weights_;
};

bool counts_from_zero_as_hmetis(const TextReader& text) try {
  HmetisReader{text, /*first_node=*/0}.read();
  return true;
} catch (const FormatError&) {
  return false;
}

bool any_not_one(std::span<const Weight> weights) {
  return std::ranges::any_of(weights, [](Weight weight) { return weight != 1; });
}

}  // namespace

Hypergraph read_hmetis(const TextReader& text) try {
  return HmetisReader{text, /*first_node=*/1}.read();
} catch (const FormatError& error) {
  if (!counts_from_zero_as_hmetis(text)) throw;
  throw FormatError{error, formatted("{}; the file counts its nodes from 0, so add 1 to every pin", error.what())};
}

void write_hmetis(const Hypergraph& graph, const std::filesystem::path& file) {
  const bool has_edge_weights = any_not_one(graph.edge_weights);
  const bool has_node_weights = graph.weight_kinds() > 1 || any_not_one(graph.node_weights);
  const int code = (has_edge_weights ? edge_weights_code : 0) + (has_node_weights ? node_weights_code : 0);

  OutputFile output{file};
  output.write(formatted("{} {}{}\n", graph.edge_count(), graph.node_count(), code == 0 ? "" : formatted(" {}", code)));
  for (EdgeId edge = 0; edge < graph.edge_count(); ++edge) {
    if (has_edge_weights) output.write_number(graph.edge_weights[edge], ' ');
    const auto pins = graph.pins[edge];
    for (const NodeId pin : pins) output.write_number(pin + 1, pin == pins.back() ? '\n' : ' ');
  }
  for (NodeId node = 0; has_node_weights && node < graph.node_count(); ++node)
    for (WeightKind kind = 0; kind < graph.weight_kinds(); ++kind)
      output.write_number(graph.node_weights_of(kind)[node], kind + 1 == graph.weight_kinds() ? '\n' : ' ');
  output.commit();
}

}  // namespace seedjudge::hypergraph
