#include "verifier/census/rainbow.hpp"

#include <array>

#include "common/text/format.hpp"

namespace seedjudge::census {
namespace {

constexpr int no_edge = -1;
using ColourTable = std::array<std::array<int, max_vertices>, max_vertices>;

Rejection repeated_colour(const std::array<int, 4>& cycle, const std::array<int, 4>& colours) {
  const std::string name = formatted("{}-{}-{}-{}", cycle[0], cycle[1], cycle[2], cycle[3]);
  return {"cycle_not_rainbow",
          {{"cycle", name}},
          formatted("gives the 4-cycle {} the colours {}, {}, {}, {}; all four must differ", name, colours[0],
                    colours[1], colours[2], colours[3])};
}

/// Goes through each cycle a-b-c-d once, from its lowest vertex towards the lower neighbour.
std::optional<Rejection> find_repeat(const ColourTable& table, int n) {
  for (int a = 0; a < n; ++a)
    for (int b = a + 1; b < n; ++b)
      for (int d = b + 1; d < n && table[a][b] != no_edge; ++d)
        for (int c = a + 1; c < n && table[a][d] != no_edge; ++c) {
          if (table[b][c] == no_edge || table[c][d] == no_edge) continue;
          const auto [w, x, y, z] = std::array{table[a][b], table[b][c], table[c][d], table[d][a]};
          if (w == x || w == y || w == z || x == y || x == z || y == z)
            return repeated_colour({a, b, c, d}, {w, x, y, z});
        }
  return std::nullopt;
}

bool share_a_cycle(const Graph& graph, Edge one, Edge other) {
  for (const auto& [a, b] : {std::pair{one.u, one.v}, std::pair{one.v, one.u}})
    for (int c = 0; c < graph.vertices; ++c)
      for (int d = 0; d < graph.vertices; ++d) {
        if (c == a || d == b || !graph.joins(b, c) || !graph.joins(c, d) || !graph.joins(d, a)) continue;
        if (other == Edge{std::min(b, c), std::max(b, c)} || other == Edge{std::min(c, d), std::max(c, d)}) return true;
      }
  return false;
}

}  // namespace

std::optional<Rejection> find_colouring_fault(const Graph& graph, std::span<const std::uint8_t> colours) {
  const int n = graph.vertices;
  if (colours.size() != static_cast<std::size_t>(graph.edge_count()))
    return Rejection{"wrong_length", {}, formatted("has {} colours for {} edges", colours.size(), graph.edge_count())};
  ColourTable table;
  for (auto& row : table) row.fill(no_edge);
  auto next = colours.begin();
  for (int u = 0; u < n; ++u)
    for (int v = u + 1; v < n; ++v) {
      if (!graph.joins(u, v)) continue;
      const int colour = table[u][v] = table[v][u] = *next++;
      if (colour >= n)
        return Rejection{"colour_out_of_range",
                         {{"edge", name_of({u, v})}},
                         formatted("gives edge {} the colour {}; colours are 0 to {}", name_of({u, v}), colour, n - 1)};
    }
  return find_repeat(table, n);
}

std::optional<Rejection> find_clique_fault(const Graph& graph, std::span<const Edge> clique) {
  const auto fault = [](std::string message) { return Rejection{"not_a_clique", {}, std::move(message)}; };
  if (clique.size() <= static_cast<std::size_t>(graph.vertices))
    return fault(formatted("has {} edges, which {} colours can tell apart", clique.size(), graph.vertices));
  for (std::size_t place = 0; place < clique.size(); ++place) {
    const Edge edge = clique[place];
    if (edge.u < 0 || edge.u >= edge.v || edge.v >= graph.vertices || !graph.joins(edge.u, edge.v))
      return fault(formatted("names {}, which is not an edge", name_of(edge)));
    for (const Edge earlier : clique.first(place)) {
      if (earlier == edge) return fault(formatted("names {} twice", name_of(edge)));
      if (!share_a_cycle(graph, earlier, edge))
        return fault(formatted("has {} and {}, which share no 4-cycle", name_of(earlier), name_of(edge)));
    }
  }
  return std::nullopt;
}

}  // namespace seedjudge::census
