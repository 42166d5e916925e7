#pragma once

#include <array>
#include <cstdint>
#include <deque>
#include <vector>

#include "challenges/hypergraph/hypergraph.hpp"

namespace seedjudge::hypergraph {

/// A maximum flow by Boykov and Kolmogorov's method (2004), which grows a tree from the sources and one from the
/// sinks. The trees are the sides of the two outermost minimum cuts, and they outlast the adding of terminals.
class FlowNetwork {
 public:
  using Vertex = std::uint32_t;
  enum Side : std::uint8_t { source, sink, neither };
  struct Link {
    Vertex from;
    Vertex to;
    Weight forward;
    Weight backward;
  };

  FlowNetwork(const std::vector<Weight>& vertex_weights, const std::vector<Link>& links);

  /// The vertex must not be a terminal yet.
  void make_terminal(Vertex vertex, Side side);
  /// Makes the flow maximal. It gives up, and returns false, once the flow or the work has reached its bound.
  bool saturate(Weight flow_bound, std::size_t work_bound);

  [[nodiscard]] Side side(Vertex vertex) const { return vertices_[vertex].side; }
  [[nodiscard]] bool is_terminal(Vertex vertex) const { return vertices_[vertex].to_parent == root; }
  [[nodiscard]] Weight weight(Side side) const { return weights_[side]; }

 private:
  using ArcId = std::uint32_t;
  static constexpr ArcId root = UINT32_MAX;
  static constexpr ArcId orphaned = root - 1;

  struct Arc {
    Vertex head;
    ArcId reverse;
    Weight spare;
  };
  struct State {
    Weight weight = 0;
    ArcId to_parent = orphaned;
    std::uint32_t checked = 0;  ///< When `depth` was last known to be true.
    std::uint32_t depth = 0;
    Side side = neither;
    bool is_active = false;
  };

  /// What an arc from a parent to a child in this side's tree can still carry.
  [[nodiscard]] Weight spare(ArcId outwards, Side side) const {
    return arcs_[side == source ? outwards : arcs_[outwards].reverse].spare;
  }
  void assign(Vertex vertex, Side side);
  void activate(Vertex vertex);
  void orphan(Vertex vertex);
  /// Returns an arc from the sources' tree to the sinks', or `root` if the vertex has none.
  ArcId grow(Vertex vertex);
  void augment(ArcId bridge);
  /// The distance to a terminal, or UINT32_MAX if the way there is broken.
  std::uint32_t depth_of(Vertex vertex);
  void release(Vertex vertex);
  void adopt_orphans();

  std::vector<ArcId> first_arcs_;
  std::vector<Arc> arcs_;
  std::vector<State> vertices_;
  std::deque<Vertex> active_;
  std::deque<Vertex> orphans_;
  std::array<Weight, 3> weights_{};
  Weight flow_ = 0;
  std::uint32_t clock_ = 1;
  std::size_t work_ = 0;
};

}  // namespace seedjudge::hypergraph
