#pragma once

#include <variant>
#include <vector>

#include "challenges/census/instance.hpp"
#include "challenges/census/search/decide.hpp"
#include "common/random.hpp"

namespace seedjudge::census {

/// The count and checksum of a set of colourable ranks.
struct Tally {
  std::uint64_t count = 0;
  std::uint64_t digest = 0;  ///< The sum of `mix64` (SplitMix64) over the ranks.

  SEEDJUDGE_HOST_DEVICE void add(std::uint64_t rank) {
    ++count;
    digest += mix64(rank);
  }
  bool operator==(const Tally&) const = default;
};

struct Witness {
  std::uint64_t rank = 0;
  Colouring colours;
};

struct ChunkRecord {
  Tally tally;
  std::vector<Witness> witnesses;  ///< The chunk's lowest colourable rank, or all of them in ascending order.
};

struct SweepResult {
  Sweep sweep;  ///< The instance, which is needed to turn a rank into a graph.
  std::vector<ChunkRecord> chunks;
};

struct ClassList {
  int vertices = 0;
  /// The edge count of each graph or, for an empty list, the lowest count searched for.
  int edges = 0;
  std::vector<ColouredGraph> graphs;  ///< One of each class, labelled in any way.
  bool is_labelled = false;           ///< The list has every labelling of each class instead.
};

struct Answer {
  Graph graph;
  Decision decision;
};
using Answers = std::vector<Answer>;

/// The alternatives match those of Instance.
using Solution = std::variant<SweepResult, ClassList, Answers>;

/// Builds a search's solution from the graphs that it found.
inline ClassList class_list_of(const ClassSearch& search, std::vector<ColouredGraph> graphs, bool is_labelled) {
  const int edges = graphs.empty() ? search.goal().least_edges : graphs.front().graph.edge_count();
  return {search.vertices, edges, std::move(graphs), is_labelled};
}

}  // namespace seedjudge::census
