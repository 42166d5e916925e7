#pragma once

#include <cstdint>
#include <string>
#include <string_view>
#include <vector>

#include "challenges/census/graphs/bits.hpp"
#include "common/random.hpp"

namespace seedjudge::census {

inline constexpr int max_vertices = 16;

SEEDJUDGE_HOST_DEVICE constexpr int pairs_of(int vertices) { return vertices * (vertices - 1) / 2; }

struct Edge {
  int u = 0;  ///< The lower end.
  int v = 0;

  /// The edge's bit position in `Graph::edges`.
  [[nodiscard]] SEEDJUDGE_HOST_DEVICE constexpr int bit() const { return pairs_of(v) + u; }
  bool operator==(const Edge&) const = default;
};

/// The bits of `edges` are in graph6 order (01, 02, 12, 03, ...), so adding a vertex moves no bit. Users never see that
/// order: an edge's *index* and the order of a colouring are lexicographic (01, 02, 03, ...).
struct Graph {
  int vertices = 0;
  Word128 edges = 0;

  [[nodiscard]] int edge_count() const { return size_of(edges); }
  [[nodiscard]] bool joins(int a, int b) const {
    return a != b && has(edges, a < b ? Edge{a, b}.bit() : Edge{b, a}.bit());
  }
  void add(Edge edge) { edges |= only<Word128>(edge.bit()); }

  bool operator==(const Graph&) const = default;
  bool operator<(const Graph& other) const {
    return vertices != other.vertices ? vertices < other.vertices : edges < other.edges;
  }
};

/// A colour for each edge of a graph, in lexicographic order.
using Colouring = std::vector<std::uint8_t>;

struct ColouredGraph {
  Graph graph;
  Colouring colours;
};

/// All pairs of vertices, by index.
const std::vector<Edge>& pairs_by_index(int vertices);
/// In lexicographic order.
std::vector<Edge> edges_of(const Graph& graph);
Graph random_graph(int vertices, int edges, Random& random);
/// Formats an edge as in "2-5".
std::string name_of(Edge edge);

std::string to_graph6(const Graph& graph);
std::string to_sparse6(const Graph& graph);
/// Reads graph6, or sparse6, which begins with a colon. Throws InputError with the cause.
Graph from_graph6(std::string_view text);

}  // namespace seedjudge::census
