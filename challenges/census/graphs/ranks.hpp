#pragma once

#include <cstdint>
#include <optional>
#include <vector>

#include "challenges/census/graphs/graph.hpp"

namespace seedjudge::census {

inline constexpr int binomial_stride = pairs_of(max_vertices) + 1;

/// C(n, k) is at n * binomial_stride + k. Values that overflow are stored as UINT64_MAX.
const std::vector<std::uint64_t>& binomials();
inline std::uint64_t binomial(int n, int k) { return binomials()[n * binomial_stride + k]; }

/// The graphs that have all the forced edges and `picks` of the free ones. A graph's rank is the position of its set of
/// free edges in colexicographic order.
struct Family {
  int vertices = 0;
  std::vector<int> forced;  ///< Edge indices, ascending.
  std::vector<int> free;    ///< Edge indices, ascending.
  int picks = 0;

  /// The family of all graphs with the given numbers of vertices and edges.
  static Family whole(int vertices, int edges);

  [[nodiscard]] bool is_whole() const { return static_cast<int>(free.size()) == pairs_of(vertices); }
  [[nodiscard]] int edges() const { return static_cast<int>(forced.size()) + picks; }
  [[nodiscard]] std::uint64_t size() const { return binomial(static_cast<int>(free.size()), picks); }
  [[nodiscard]] Graph graph_at(std::uint64_t rank) const;
  /// Nothing if the graph is not of this family, or its rank does not fit in 64 bits.
  [[nodiscard]] std::optional<std::uint64_t> rank_of(const Graph& graph) const;

  bool operator==(const Family&) const = default;
};

/// The graphs of a family that agree on all but its first `undecided` free edges. Their ranks are consecutive.
struct Branch {
  Word128 edges;  ///< The edges that all these graphs have.
  std::uint64_t first_rank;
  int undecided;
  int picks;
};

/// A family as a binary tree of branches. It does not own its tables, which may be on the GPU.
struct RankTree {
  const std::uint64_t* binomials;
  const Word128* free_edges;
  Branch root;

  /// Counts the graphs of the branch that lack its highest undecided edge. They have the lower ranks.
  [[nodiscard]] SEEDJUDGE_HOST_DEVICE std::uint64_t without_next(const Branch& branch) const {
    return binomials[(branch.undecided - 1) * binomial_stride + branch.picks];
  }

  /// Returns the smallest branch that holds the ranks from `first` to `last`. If they are equal, its `picks` is zero.
  [[nodiscard]] SEEDJUDGE_HOST_DEVICE Branch narrow(Branch branch, std::uint64_t first, std::uint64_t last) const {
    for (; branch.picks > 0; --branch.undecided) {
      const std::uint64_t without = without_next(branch);
      if (first - branch.first_rank >= without) {
        branch.edges |= free_edges[branch.undecided - 1];
        branch.first_rank += without;
        --branch.picks;
      } else if (last - branch.first_rank >= without) {
        break;
      }
    }
    return branch;
  }
};

/// Owns the tables that a `RankTree` points to.
class RankTables {
 public:
  explicit RankTables(const Family& family);

  [[nodiscard]] RankTree tree() const { return {binomials().data(), free_edges_.data(), root_}; }
  [[nodiscard]] const std::vector<Word128>& free_edges() const { return free_edges_; }

 private:
  std::vector<Word128> free_edges_;
  Branch root_;
};

}  // namespace seedjudge::census
