#include "challenges/census/graphs/ranks.hpp"

#include <numeric>

namespace seedjudge::census {

const std::vector<std::uint64_t>& binomials() {
  static const std::vector<std::uint64_t> table = [] {
    std::vector<std::uint64_t> values(binomial_stride * binomial_stride);
    for (int n = 0; n < binomial_stride; ++n) {
      std::uint64_t* row = &values[n * binomial_stride];
      row[0] = 1;
      for (int k = 1; k <= n; ++k)
        if (__builtin_add_overflow(row[k - binomial_stride], row[k - binomial_stride - 1], &row[k]))
          row[k] = UINT64_MAX;
    }
    return values;
  }();
  return table;
}

Family Family::whole(int vertices, int edges) {
  Family family{.vertices = vertices, .free = std::vector<int>(pairs_of(vertices)), .picks = edges};
  std::iota(family.free.begin(), family.free.end(), 0);
  return family;
}

Graph Family::graph_at(std::uint64_t rank) const {
  const std::vector<Edge>& pairs = pairs_by_index(vertices);
  Graph graph{.vertices = vertices};
  for (const int index : forced) graph.add(pairs[index]);
  for (int place = static_cast<int>(free.size()) - 1, left = picks; left > 0; --place)
    if (const std::uint64_t before = binomial(place, left); rank >= before) {
      graph.add(pairs[free[place]]);
      rank -= before;
      --left;
    }
  return graph;
}

std::optional<std::uint64_t> Family::rank_of(const Graph& graph) const {
  if (graph.vertices != vertices) return std::nullopt;
  const std::vector<Edge>& pairs = pairs_by_index(vertices);
  Word128 rank = 0;
  for (int place = 0, picked = 0; place < static_cast<int>(free.size()); ++place)
    if (has(graph.edges, pairs[free[place]].bit())) rank += binomial(place, ++picked);
  if (rank >= size() || graph_at(rank) != graph) return std::nullopt;
  return rank;
}

RankTables::RankTables(const Family& family) : root_{0, 0, static_cast<int>(family.free.size()), family.picks} {
  const std::vector<Edge>& pairs = pairs_by_index(family.vertices);
  for (const int index : family.forced) root_.edges |= only<Word128>(pairs[index].bit());
  free_edges_.reserve(family.free.size());
  for (const int index : family.free) free_edges_.push_back(only<Word128>(pairs[index].bit()));
}

}  // namespace seedjudge::census
