#include "challenges/census/graph.hpp"

#include <array>

#include "common/arithmetic.hpp"
#include "common/error.hpp"
#include "common/text.hpp"

namespace seedjudge::census {
namespace {

constexpr int graph6_zero = '?';
constexpr int graph6_last = '~';
constexpr int bits_per_letter = 6;

std::size_t graph6_length(int vertices) { return 1 + divide_up(pairs_of(vertices), bits_per_letter); }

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

std::string name_of(Edge edge) { return concat(edge.u, '-', edge.v); }

std::string to_graph6(const Graph& graph) {
  std::string text(graph6_length(graph.vertices), graph6_zero);
  text[0] += graph.vertices;
  for (Word128 left = graph.edges; left != 0;) {
    const int bit = take_highest(left);
    text[1 + bit / bits_per_letter] += 1 << (bits_per_letter - 1 - bit % bits_per_letter);
  }
  return text;
}

Graph from_graph6(std::string_view text) {
  const auto refuse = [text](std::string_view cause) { return InputError{concat(quote(text), ' ', cause)}; };
  if (text.starts_with(':') || text.starts_with('&'))
    throw refuse("is sparse6 or digraph6; nauty's copyg -g converts a graph to graph6");
  for (const char letter : text)
    if (letter < graph6_zero || letter > graph6_last) throw refuse("is not graph6, whose letters go from ? to ~");
  if (text.empty() || text[0] == graph6_zero) throw refuse("has no vertices");
  Graph graph{.vertices = text[0] - graph6_zero};
  if (graph.vertices > max_vertices)
    throw refuse(concat("is not graph6, or is past the limit of ", max_vertices, " vertices"));
  const std::size_t length = graph6_length(graph.vertices);
  if (text.size() != length)
    throw refuse(concat("has ", text.size(), " letters, but graph6 for ", graph.vertices, " vertices has ", length));
  for (int bit = 0; bit < static_cast<int>(length - 1) * bits_per_letter; ++bit)
    if (has(text[1 + bit / bits_per_letter] - graph6_zero, bits_per_letter - 1 - bit % bits_per_letter))
      graph.edges |= only<Word128>(bit);
  if (graph.edges >> pairs_of(graph.vertices) != 0) throw refuse("has bits set past its last pair of vertices");
  return graph;
}

}  // namespace seedjudge::census
