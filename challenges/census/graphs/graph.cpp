#include "challenges/census/graphs/graph.hpp"

#include <array>
#include <bit>

#include "common/error.hpp"
#include "common/system/compiler.hpp"
#include "common/text.hpp"
#include "common/text/format.hpp"

namespace seedjudge::census {
namespace {

constexpr int graph6_zero = '?';
constexpr int graph6_last = '~';
constexpr int bits_per_letter = 6;

std::size_t graph6_length(int vertices) { return 1 + divide_up(pairs_of(vertices), bits_per_letter); }

/// A sparse6 step is one bit, which advances the current vertex if set, and then a vertex number of this many bits.
int vertex_bits(int vertices) { return static_cast<int>(std::bit_width(static_cast<unsigned>(vertices - 1))); }

bool bit_in(std::string_view letters, std::size_t bit) {
  return has(letters[bit / bits_per_letter] - graph6_zero, bits_per_letter - 1 - bit % bits_per_letter);
}

/// Adds the edges of sparse6's steps, and returns what is wrong with them, if anything.
std::string add_sparse6_edges(Graph& graph, std::string_view letters) {
  const std::size_t width = vertex_bits(graph.vertices);
  int current = 0;
  for (std::size_t at = 0; at + width < letters.size() * bits_per_letter; at += width + 1) {
    int other = 0;
    for (std::size_t bit = 1; bit <= width; ++bit) other = 2 * other + (bit_in(letters, at + bit) ? 1 : 0);
    current += bit_in(letters, at) ? 1 : 0;
    // Only the last letter's padding may lead past the last vertex.
    if (std::max(current, other) >= graph.vertices)
      return at / bits_per_letter + 1 < letters.size() ? "goes on past its last vertex" : "";
    if (other == current) return formatted("has a loop at vertex {}", current);
    if (other > current)
      current = other;
    else if (graph.joins(other, current))
      return formatted("has the edge {} twice", name_of({other, current}));
    else
      graph.add({other, current});
  }
  return "";
}

}  // namespace

const std::vector<Edge>& pairs_by_index(int vertices) {
  static const auto tables = [] {
    std::array<std::vector<Edge>, max_vertices + 1> pairs;
    for (int n = 0; n <= max_vertices; ++n)
      for (int u = 0; u < n; ++u)
        for (int v = u + 1; v < n; ++v) pairs[n].push_back({u, v});
    return pairs;
  }();
  return tables.at(vertices);
}

std::vector<Edge> edges_of(const Graph& graph) {
  std::vector<Edge> edges;
  edges.reserve(graph.edge_count());
  for (const Edge edge : pairs_by_index(graph.vertices))
    if (has(graph.edges, edge.bit())) edges.push_back(edge);
  return edges;
}

Graph random_graph(int vertices, int edges, Random& random) {
  std::vector<Edge> pairs = pairs_by_index(vertices);
  random.shuffle(std::span{pairs});
  Graph graph{.vertices = vertices};
  for (const Edge edge : std::span{pairs}.first(edges)) graph.add(edge);
  return graph;
}

std::string name_of(Edge edge) { return formatted("{}-{}", edge.u, edge.v); }

std::string to_graph6(const Graph& graph) {
  std::string text(graph6_length(graph.vertices), graph6_zero);
  text[0] += graph.vertices;
  for (Word128 left = graph.edges; left != 0;) {
    const int bit = take_highest(left);
    text[1 + bit / bits_per_letter] += 1 << (bits_per_letter - 1 - bit % bits_per_letter);
  }
  return text;
}

std::string to_sparse6(const Graph& graph) {
  const int width = vertex_bits(graph.vertices);
  std::vector<bool> bits;
  const auto step = [&](bool next, int vertex) {
    bits.push_back(next);
    for (int bit = width; bit-- > 0;) bits.push_back(has(vertex, bit));
  };
  int current = 0;
  for (int v = 1; v < graph.vertices; ++v)
    for (int u = 0; u < v; ++u) {
      if (!graph.joins(u, v)) continue;
      if (v > current + 1) step(true, current = v);
      step(v > current, u);
      current = v;
    }
  const auto padding = [&] {
    return static_cast<int>((bits_per_letter - bits.size() % bits_per_letter) % bits_per_letter);
  };
  // In this case, padding with only ones would decode as a loop at the last vertex.
  if (graph.vertices == 1 << width && current == graph.vertices - 2 && padding() > width) bits.push_back(false);
  bits.resize(bits.size() + padding(), true);
  std::string letters(bits.size() / bits_per_letter, graph6_zero);
  for (std::size_t bit = 0; bit < bits.size(); ++bit)
    if (bits[bit]) letters[bit / bits_per_letter] += 1 << (bits_per_letter - 1 - bit % bits_per_letter);
  return formatted(":{}{}", static_cast<char>(graph6_zero + graph.vertices), letters);
}

Graph from_graph6(std::string_view text) {
  const auto refuse = [text](std::string_view cause, ErrorCode code = ErrorCode::bad_syntax) {
    return InputError{code, formatted("{} {}", quote(text), cause)};
  };
  if (text.starts_with('&') || text.starts_with(">>digraph6<<")) throw refuse("is digraph6, and graphs are undirected");
  if (text.starts_with(';')) throw refuse("is incremental sparse6; nauty's copyg -g converts it to graph6");
  if (text.starts_with("%%Matrix")) throw refuse("begins a Matrix Market file; graphs go in graph6 or sparse6");
  if (text.find_first_of("0123456789") == 0)
    throw refuse("is not graph6 or sparse6, but a number, as in an edge list or an adjacency matrix");
  const bool is_sparse6 = text.starts_with(':');
  if (is_sparse6) text.remove_prefix(1);
  const std::string_view format = is_sparse6 ? "sparse6" : "graph6";
  for (const char letter : text)
    if (letter < graph6_zero || letter > graph6_last)
      throw refuse(formatted("is not {}, whose letters go from ? to ~", format));
  if (text.empty() || text[0] == graph6_zero) throw refuse("has no vertices");
  Graph graph{.vertices = text[0] - graph6_zero};
  if (graph.vertices > max_vertices)
    throw refuse(formatted("is not {}, or is past the limit of {} vertices", format, max_vertices),
                 ErrorCode::limit_exceeded);
  if (is_sparse6) {
    if (const std::string fault = add_sparse6_edges(graph, text.substr(1)); !fault.empty()) throw refuse(fault);
    return graph;
  }
  const std::size_t length = graph6_length(graph.vertices);
  if (text.size() != length)
    throw refuse(formatted("has {} letters, but graph6 for {} vertices has {}", text.size(), graph.vertices, length));
  for (int bit = 0; bit < static_cast<int>(length - 1) * bits_per_letter; ++bit)
    if (bit_in(text.substr(1), bit)) graph.edges |= only<Word128>(bit);
  if (graph.edges >> pairs_of(graph.vertices) != 0) throw refuse("has bits set past its last pair of vertices");
  return graph;
}

}  // namespace seedjudge::census
