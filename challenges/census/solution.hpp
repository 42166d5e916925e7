#pragma once

#include <variant>
#include <vector>

#include "challenges/census/instance.hpp"
#include "challenges/census/search/decide.hpp"
#include "common/random.hpp"

namespace seedjudge::census {

/// What is known of some colourable ranks without listing them.
struct Tally {
  std::uint64_t count = 0;
  std::uint64_t digest = 0;  ///< The sum of SplitMix64's first output from each rank.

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
  Sweep sweep;  ///< What it answers, without which a rank names no graph.
  std::vector<ChunkRecord> chunks;
};

struct ClassList {
  int vertices = 0;
  int edges = 0;                      ///< Of each graph. If there is none, the least that was looked for.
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

/// The list that a search's solution is, given its graphs.
inline ClassList class_list_of(const ClassSearch& search, std::vector<ColouredGraph> graphs, bool is_labelled) {
  const int edges = graphs.empty() ? search.goal().least_edges : graphs.front().graph.edge_count();
  return {search.vertices, edges, std::move(graphs), is_labelled};
}

}  // namespace seedjudge::census
