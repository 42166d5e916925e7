#pragma once

#include <optional>
#include <vector>

#include "challenges/census/graphs/graph.hpp"
#include "common/progress.hpp"

// The exact decision: can a graph's edges take so many colours that every 4-cycle shows four? Each result depends on
// the arguments alone. `colours` is from 1 to 16. A long search keeps up the heartbeat of `progress`.
namespace seedjudge::census {

/// A verdict on one graph, with its certificate.
struct Decision {
  std::optional<Colouring> colouring;  ///< Present if the graph is colourable.
  /// Otherwise, more edges than there are colours, every two on a 4-cycle. Empty if only a search refutes the graph.
  std::vector<Edge> clique;
};

Decision decide(const Graph& graph, int colours, Progress& progress = Progress::silent());
/// Several times as fast, as it keeps no certificate.
bool is_colourable(const Graph& graph, int colours, Progress& progress = Progress::silent());

enum class Bound {
  clique,   ///< Costs under a microsecond, and refutes most uncolourable graphs far from the maximum.
  weights,  ///< Costs some tens of microseconds, and refutes nearly all.
};
/// True only for graphs that are not colourable.
bool is_refuted_by(Bound bound, const Graph& graph, int colours);

/// The number of pairs of edges that share a 4-cycle.
int count_conflicts(const Graph& graph);

}  // namespace seedjudge::census
