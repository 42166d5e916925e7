#pragma once

#include "challenges/census/graphs/bits.hpp"

namespace seedjudge::census {

/// Fills `rows[e]` with the edges that share a 4-cycle with edge e, in three passes over the edges and without listing
/// a cycle. `for_each_edge(visit)` calls visit(u, v) with u < v, and so numbers the edges. Returns their number.
template <class Word, int Vertices, class ForEachEdge, class Rows>
SEEDJUDGE_HOST_DEVICE int find_conflicts(const ForEachEdge& for_each_edge, Rows& rows) {
  struct ByEnd {
    Word low = 0;   ///< The edges whose lower endpoint meets a condition.
    Word high = 0;  ///< The edges whose higher endpoint meets it.
  };
  ByEnd at[Vertices];     // The endpoint is this vertex.
  ByEnd near[Vertices];   // The endpoint is a neighbour of this vertex.
  ByEnd once[Vertices];   // The endpoint shares at least one neighbour with this vertex.
  ByEnd twice[Vertices];  // The endpoint shares at least two.

  Word edge = 1;
  for_each_edge([&](int u, int v) {
    at[u].low |= edge;
    at[v].high |= edge;
    edge += edge;
  });
  const auto both_ways = [&](const auto& visit) {
    for_each_edge([&](int u, int v) {
      visit(u, v);
      visit(v, u);
    });
  };
  both_ways([&](int u, int v) {
    near[u].low |= at[v].low;
    near[u].high |= at[v].high;
  });
  both_ways([&](int u, int v) {
    twice[u].low |= once[u].low & near[v].low;
    twice[u].high |= once[u].high & near[v].high;
    once[u].low |= near[v].low;
    once[u].high |= near[v].high;
  });

  int count = 0;
  for_each_edge([&](int u, int v) {
    const Word at_u = at[u].low | at[u].high;
    const Word at_v = at[v].low | at[v].high;
    const Word opposite = (near[u].low & near[v].high) | (near[u].high & near[v].low);
    const Word beside = (at[u].low & twice[v].high) | (at[u].high & twice[v].low) | (at[v].low & twice[u].high) |
                        (at[v].high & twice[u].low);
    rows[count++] = (opposite & ~(at_u | at_v)) | (beside & (at_u ^ at_v));
  });
  return count;
}

}  // namespace seedjudge::census
