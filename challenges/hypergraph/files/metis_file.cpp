#include "challenges/hypergraph/files/formats.hpp"

#include <algorithm>

#include "challenges/hypergraph/files/file_lines.hpp"
#include "challenges/hypergraph/limits.hpp"
#include "common/error.hpp"
#include "common/text/format.hpp"

namespace seedjudge::hypergraph {
namespace {

/// What to do with a neighbour that is listed twice.
enum class Repeats { refused, dropped };

class MetisReader {
 public:
  MetisReader(TextReader text, NodeId first_node, Repeats repeats = Repeats::refused)
      : text_{std::move(text)}, first_node_{first_node}, repeats_{repeats} {
    text_.set_comment('%');
  }

  Hypergraph read() && try {
    read_header();
    for (NodeId node = 0; node < nodes_; ++node) read_node(node);
    if (text_.next_filled_line())
      text_.fail(ErrorCode::trailing_data, formatted("more lines than the header's {} nodes", nodes_));
    return pair_arcs();
  } catch (const FormatError& error) {
    // A stray blank line counts as a node and shifts all later ones, so the error may be far from its cause.
    if (first_blank_line_ == 0) throw;
    throw FormatError{error, formatted("{} (a blank line is a node with no neighbour, as line {} is)", error.what(),
                                       first_blank_line_)};
  }

 private:
  struct Arc {
    NodeId to;
    Weight weight;
  };

  void read_header() {
    if (!text_.next_filled_line())
      text_.fail_file(ErrorCode::empty_file, "the file is empty; it needs the header 'NODES EDGES [FMT]'");
    nodes_ = static_cast<NodeId>(text_.integer("the header's number of nodes", 1, max_nodes));
    edges_ = static_cast<EdgeId>(text_.integer("the header's number of edges", 0, max_edges));
    const auto code = text_.at_line_end() ? 0 : text_.integer("the header's fmt", 0, 111);
    if (code % 10 > 1 || code / 10 % 10 > 1)
      text_.fail(ErrorCode::bad_header, formatted("the header's fmt is {}; each of its digits must be 0 or 1", code));
    has_node_sizes_ = code / 100 == 1;
    has_node_weights_ = code / 10 % 10 == 1;
    has_edge_weights_ = code % 10 == 1;
    node_weights_.resize(take_weight_kinds(text_, "the header's ncon (weights per node)", has_node_weights_));
    text_.expect_line_end("the header 'NODES EDGES [FMT [NCON]]'");
  }

  void read_node(NodeId node) {
    if (!text_.next_line())
      text_.fail_file(ErrorCode::truncated,
                      formatted("the file ends before all of the {} nodes that the header promises", nodes_));
    lines_.push_back(text_.line_number());
    if (first_blank_line_ == 0 && text_.at_line_end() && text_.bytes_left() > 0) first_blank_line_ = lines_.back();
    // Sizes only matter to METIS's communication volume, which is not an objective here.
    if (has_node_sizes_) text_.integer("a node size", 0, max_weight);
    for (std::vector<Weight>& of_kind : node_weights_)
      of_kind.push_back(has_node_weights_ ? text_.integer("a node weight", 0, max_weight) : 1);

    while (!text_.at_line_end()) {
      const auto neighbour =
          static_cast<NodeId>(text_.integer("a neighbour", first_node_, first_node_ + nodes_ - 1) - first_node_);
      if (neighbour == node)
        text_.fail(ErrorCode::inconsistent, formatted("node {} lists itself as a neighbour", node + 1));
      arcs_.push_back({neighbour, has_edge_weights_ ? text_.integer("an edge weight", 0, max_weight) : 1});
    }
    const auto listed = std::span{arcs_}.subspan(offsets_.back());
    std::ranges::sort(listed, {}, [](const Arc& arc) { return std::pair{arc.to, arc.weight}; });
    listed_arcs_ += listed.size();
    const auto same_neighbour = [](const Arc& a, const Arc& b) { return a.to == b.to; };
    if (repeats_ == Repeats::dropped)
      arcs_.resize(arcs_.size() - (listed.end() - std::unique(listed.begin(), listed.end(), same_neighbour)));
    else if (const auto twice = std::ranges::adjacent_find(listed, same_neighbour); twice != listed.end())
      text_.fail(ErrorCode::duplicate, formatted("node {} lists neighbour {} twice", node + 1, twice->to + 1));
    offsets_.push_back(arcs_.size());
  }

  /// Makes an edge of each arc and its reverse.
  Hypergraph pair_arcs() {
    IdLists pins;
    std::vector<Weight> edge_weights;
    for (NodeId node = 0; node < nodes_; ++node) {
      for (const Arc& arc : arcs_of(node)) {
        require_reverse(node, arc);
        if (arc.to < node) continue;
        pins.ids.insert(pins.ids.end(), {node, arc.to});
        pins.end_list();
        edge_weights.push_back(arc.weight);
      }
    }
    if (pins.size() != edges_ && listed_arcs_ != std::size_t{2} * edges_)
      text_.fail_file(ErrorCode::count_mismatch,
                      formatted("the header promises {} edges, but the file holds {}", edges_, pins.size()));
    return with_weights(std::move(pins), std::move(node_weights_), std::move(edge_weights));
  }

  [[nodiscard]] std::span<const Arc> arcs_of(NodeId node) const {
    return {arcs_.data() + offsets_[node], arcs_.data() + offsets_[node + 1]};
  }

  void require_reverse(NodeId node, const Arc& arc) const {
    const auto candidates = arcs_of(arc.to);
    const auto reverse = std::ranges::lower_bound(candidates, node, {}, &Arc::to);
    const bool found = reverse != candidates.end() && reverse->to == node;
    if (found && reverse->weight == arc.weight) return;
    text_.fail_at(ErrorCode::inconsistent, lines_[node],
                  formatted("the graph is not symmetric: node {} lists node {}, which on line {}{}", node + 1,
                            arc.to + 1, lines_[arc.to],
                            found ? formatted(" gives their edge weight {}, not {}", reverse->weight, arc.weight)
                                  : " does not list it"));
  }

  TextReader text_;
  NodeId first_node_;
  Repeats repeats_;
  NodeId nodes_ = 0;
  EdgeId edges_ = 0;
  bool has_node_sizes_ = false;
  bool has_node_weights_ = false;
  bool has_edge_weights_ = false;
  std::size_t first_blank_line_ = 0;
  std::size_t listed_arcs_ = 0;  ///< Includes duplicates, which the header's count may include too.
  NodeWeights node_weights_;
  std::vector<std::size_t> lines_;
  std::vector<std::size_t> offsets_{0};
  std::vector<Arc> arcs_;
};

bool accepts(MetisReader reader) try {
  std::move(reader).read();
  return true;
} catch (const FormatError&) {
  return false;
}

}  // namespace

Hypergraph read_metis(const TextReader& text) try {
  return MetisReader{text, /*first_node=*/1}.read();
} catch (const FormatError& error) {
  if (!counts_from_zero_as_metis(text)) throw;
  text.fail_at(ErrorCode::out_of_range, error.line,
               "the file counts its nodes from 0, but a METIS graph counts from 1, so add 1 to every neighbour");
}

bool counts_from_zero_as_metis(const TextReader& text) { return accepts({text, /*first_node=*/0}); }

bool is_metis_without_repeats(const TextReader& text) { return accepts({text, /*first_node=*/1, Repeats::dropped}); }

}  // namespace seedjudge::hypergraph
