#pragma once

#include <optional>
#include <vector>

#include "challenges/census/graphs/graph.hpp"
#include "common/progress.hpp"

// Decides exactly whether a graph's edges can be coloured with `colours` colours, from 1 to 16, so that every 4-cycle
// has four different ones. Results are deterministic. A long search calls `progress.heartbeat()` regularly.
namespace seedjudge::census {

/// A verdict on one graph, with its certificate.
struct Decision {
  std::optional<Colouring> colouring;  ///< Present if the graph is colourable.
  /// For an uncolourable graph, a set of more edges than colours in which every two share a 4-cycle. It is empty if the
  /// graph was refuted without such a clique.
  std::vector<Edge> clique;
};

Decision decide(const Graph& graph, int colours, Progress& progress = Progress::silent());
/// This is several times faster than `decide`, because it builds no certificate.
bool is_colourable(const Graph& graph, int colours, Progress& progress = Progress::silent());

enum class Bound {
  clique,   ///< Costs under a microsecond, and refutes most uncolourable graphs far from the maximum.
  weights,  ///< Costs some tens of microseconds, and refutes nearly all.
};
/// A one-sided test: true proves that the graph is not colourable, and false proves nothing.
bool is_refuted_by(Bound bound, const Graph& graph, int colours);

/// The number of pairs of edges that share a 4-cycle.
int count_conflicts(const Graph& graph);

}  // namespace seedjudge::census
