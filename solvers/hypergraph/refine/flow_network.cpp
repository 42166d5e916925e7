#include "solvers/hypergraph/refine/flow_network.hpp"

#include <algorithm>
#include <numeric>
#include <utility>

namespace seedjudge::hypergraph {

FlowNetwork::FlowNetwork(const std::vector<Weight>& vertex_weights, const std::vector<Link>& links)
    : first_arcs_(vertex_weights.size() + 1), arcs_(2 * links.size()), vertices_(vertex_weights.size()) {
  for (Vertex vertex = 0; vertex < vertices_.size(); ++vertex)
    weights_[neither] += vertices_[vertex].weight = vertex_weights[vertex];
  for (const Link& link : links) ++first_arcs_[link.from], ++first_arcs_[link.to];
  std::partial_sum(first_arcs_.begin(), first_arcs_.end(), first_arcs_.begin());
  for (const Link& link : links) {
    const ArcId there = --first_arcs_[link.from];
    const ArcId back = --first_arcs_[link.to];
    arcs_[there] = {link.to, back, link.forward};
    arcs_[back] = {link.from, there, link.backward};
  }
}

void FlowNetwork::assign(Vertex vertex, Side side) {
  State& state = vertices_[vertex];
  weights_[std::exchange(state.side, side)] -= state.weight;
  weights_[side] += state.weight;
}

void FlowNetwork::activate(Vertex vertex) {
  if (!std::exchange(vertices_[vertex].is_active, true)) active_.push_back(vertex);
}

void FlowNetwork::orphan(Vertex vertex) {
  vertices_[vertex].to_parent = orphaned;
  orphans_.push_back(vertex);
}

void FlowNetwork::make_terminal(Vertex vertex, Side side) {
  State& state = vertices_[vertex];
  if (state.side != neither && state.side != side) release(vertex);
  assign(vertex, side);
  state.to_parent = root;
  state.depth = 0;
  activate(vertex);
  adopt_orphans();
}

FlowNetwork::ArcId FlowNetwork::grow(Vertex vertex) {
  const State own = vertices_[vertex];
  for (ArcId arc = first_arcs_[vertex]; arc < first_arcs_[vertex + 1]; ++arc) {
    ++work_;
    State& other = vertices_[arcs_[arc].head];
    if (other.side == own.side || spare(arc, own.side) == 0) continue;
    if (other.side != neither) return own.side == source ? arc : arcs_[arc].reverse;
    assign(arcs_[arc].head, own.side);
    other.to_parent = arcs_[arc].reverse;
    other.checked = own.checked;
    other.depth = own.depth + 1;
    activate(arcs_[arc].head);
  }
  return root;
}

void FlowNetwork::augment(ArcId bridge) {
  // Calls visit(child, the arc of the path between it and its parent) up both trees.
  const auto along_path = [&](const auto& visit) {
    for (const Side side : {source, sink}) {
      for (Vertex vertex = arcs_[side == source ? arcs_[bridge].reverse : bridge].head; !is_terminal(vertex); ++work_) {
        const ArcId up = vertices_[vertex].to_parent;
        visit(std::exchange(vertex, arcs_[up].head), side == source ? arcs_[up].reverse : up);
      }
    }
  };
  Weight amount = arcs_[bridge].spare;
  along_path([&](Vertex, ArcId arc) { amount = std::min(amount, arcs_[arc].spare); });
  const auto push = [&](ArcId arc) {
    arcs_[arcs_[arc].reverse].spare += amount;
    return arcs_[arc].spare -= amount;
  };
  push(bridge);
  along_path([&](Vertex child, ArcId arc) {
    if (push(arc) == 0) orphan(child);
  });
  flow_ += amount;
}

std::uint32_t FlowNetwork::depth_of(Vertex vertex) {
  std::uint32_t depth = 0;
  Vertex known = vertex;
  for (; vertices_[known].checked != clock_ && !is_terminal(known); ++depth, ++work_) {
    if (vertices_[known].to_parent == orphaned) return UINT32_MAX;
    known = arcs_[vertices_[known].to_parent].head;
  }
  depth += vertices_[known].depth;
  for (std::uint32_t left = depth; vertex != known; vertex = arcs_[vertices_[vertex].to_parent].head) {
    vertices_[vertex].checked = clock_;
    vertices_[vertex].depth = left--;
  }
  return depth;
}

/// Takes the vertex out of its tree, which may grow back to it from its neighbours.
void FlowNetwork::release(Vertex vertex) {
  const Side side = vertices_[vertex].side;
  for (ArcId arc = first_arcs_[vertex]; arc < first_arcs_[vertex + 1]; ++arc, ++work_) {
    const auto [head, reverse, unused] = arcs_[arc];
    if (vertices_[head].side != side) continue;
    if (spare(reverse, side) > 0) activate(head);
    if (vertices_[head].to_parent == reverse) orphan(head);
  }
  assign(vertex, neither);
}

void FlowNetwork::adopt_orphans() {
  for (++clock_; !orphans_.empty(); orphans_.pop_front()) {
    const Vertex vertex = orphans_.front();
    State& state = vertices_[vertex];
    std::pair nearest{UINT32_MAX, ArcId{0}};
    for (ArcId arc = first_arcs_[vertex]; arc < first_arcs_[vertex + 1]; ++arc, ++work_)
      if (vertices_[arcs_[arc].head].side == state.side && spare(arcs_[arc].reverse, state.side) > 0)
        nearest = std::min(nearest, {depth_of(arcs_[arc].head), arc});
    if (nearest.first == UINT32_MAX) {
      release(vertex);
    } else {
      state.to_parent = nearest.second;
      state.checked = clock_;
      state.depth = nearest.first + 1;
    }
  }
}

bool FlowNetwork::saturate(Weight flow_bound, std::size_t work_bound) {
  while (!active_.empty()) {
    if (flow_ >= flow_bound || work_ >= work_bound) return false;
    const Vertex vertex = active_.front();
    const ArcId bridge = side(vertex) == neither ? root : grow(vertex);
    if (bridge == root) {
      vertices_[vertex].is_active = false;
      active_.pop_front();
    } else {
      augment(bridge);
      adopt_orphans();
    }
  }
  return flow_ < flow_bound;
}

}  // namespace seedjudge::hypergraph
