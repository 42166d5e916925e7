#include "solvers/hypergraph/initial/bisection.hpp"

namespace seedjudge::hypergraph {
namespace {

constexpr NodeId no_node = 0xffffffff;

}  // namespace

Bisection::Bisection(const Problem& problem, const SideLimits& limits, Partition sides)
    : problem_{problem},
      limits_{limits},
      sides_{std::move(sides)},
      pins_on_(problem.graph.edge_count()),
      gains_(sides_.size()),
      inner_gains_(sides_.size()),
      is_locked_(sides_.size()),
      raised_(sides_.size() + 1),
      is_raised_(sides_.size()) {
  const Hypergraph& graph = problem.graph;
  for (NodeId node = 0; node < sides_.size(); ++node) loads_[sides_[node]] += graph.node_weights[node];
  for (EdgeId edge = 0; edge < graph.edge_count(); ++edge) {
    const Weight weight = graph.edge_weights[edge];
    std::uint32_t right = 0;
    for (const NodeId pin : graph.pins[edge]) right += sides_[pin];
    const auto& on = pins_on_[edge] = {static_cast<std::uint32_t>(graph.pins[edge].size()) - right, right};
    const auto gain_from = [&](PartId side) { return (on[side] == 1 ? weight : 0) - (on[1 - side] == 0 ? weight : 0); };
    const std::array gain{gain_from(0), gain_from(1)};
    const Weight inner_gain = graph.pins[edge].size() > 1 ? -weight : 0;
    for (const NodeId pin : graph.pins[edge]) {
      gains_[pin] += gain[sides_[pin]];
      inner_gains_[pin] += inner_gain;
    }
    cut_ += std::min(on[0], on[1]) > 0 ? weight : 0;
  }
}

void Bisection::move(NodeId node, bool makes_offers) {
  const Hypergraph& graph = problem_.graph;
  std::size_t raised = 0;
  const PartId from = sides_[node];
  const PartId to = 1 - from;
  const Weight gain = gains_[node];
  for (const EdgeId edge : graph.incident[node]) {
    const std::uint32_t left_behind = --pins_on_[edge][from];
    const std::uint32_t found = pins_on_[edge][to]++;
    if (left_behind > 1 && found > 1) continue;
    const Weight weight = graph.edge_weights[edge];
    std::array<Weight, 2> change{};
    change[from] = (found == 0 ? weight : 0) + (left_behind == 1 ? weight : 0);
    change[to] = -(left_behind == 0 ? weight : 0) - (found == 1 ? weight : 0);
    for (const NodeId pin : graph.pins[edge]) {
      const Weight rise = change[sides_[pin]];
      gains_[pin] += rise;
      const std::uint32_t is_new = (rise > 0 ? 1 : 0) & ~is_raised_[pin];
      is_raised_[pin] |= is_new;
      raised_[raised] = pin;
      raised += is_new;
    }
  }
  gains_[node] = -gain;
  cut_ -= gain;
  sides_[node] = to;
  loads_[from] -= graph.node_weights[node];
  loads_[to] += graph.node_weights[node];
  for (const NodeId pin : std::span{raised_}.first(raised)) {
    is_raised_[pin] = 0;
    if (makes_offers) offer(pin);
  }
}

void Bisection::offer(NodeId node) {
  if (is_locked_[node] != 0) return;
  auto& heap = heaps_[sides_[node]];
  heap.push_back({gains_[node], offers_made_++, node});
  std::push_heap(heap.begin(), heap.end());
}

const Bisection::Offer* Bisection::best_offer(PartId side) {
  // A gain that rises is offered anew; one that fell is put right only here.
  for (auto& heap = heaps_[side]; !heap.empty();) {
    const Offer top = heap.front();
    if (is_locked_[top.node] == 0 && gains_[top.node] == top.gain) return heap.data();
    std::pop_heap(heap.begin(), heap.end());
    heap.pop_back();
    if (gains_[top.node] < top.gain) offer(top.node);
  }
  return nullptr;
}

NodeId Bisection::next_move(Random& random) {
  for (const PartId side : {0, 1}) {
    if (overweight(side) == 0) continue;
    if (const Offer* const best = best_offer(side)) return best->node;
    // The side has no boundary left, so break new ground.
    const auto nodes = static_cast<NodeId>(sides_.size());
    for (NodeId tried = 0, node = random.below(nodes); tried < nodes; ++tried, node = (node + 1) % nodes)
      if (sides_[node] == side && is_locked_[node] == 0) return node;
    return no_node;
  }
  const Offer* const left = best_offer(0);
  const Offer* const right = best_offer(1);
  if (left == nullptr || right == nullptr)
    return left != nullptr ? left->node : right != nullptr ? right->node : no_node;
  return std::max(*left, *right).node;
}

/// Unlocks the free nodes, and offers those on the boundary in random order.
void Bisection::open_pass(Random& random) {
  std::vector<NodeId> boundary;
  for (NodeId node = 0; node < sides_.size(); ++node) {
    is_locked_[node] = problem_.is_free(node) ? 0 : 1;
    if (gains_[node] > inner_gains_[node]) boundary.push_back(node);
  }
  random.shuffle(std::span{boundary});
  for (auto& heap : heaps_) heap.clear();
  for (const NodeId node : boundary) offer(node);
}

bool Bisection::pass(std::size_t patience, Random& random) {
  open_pass(random);
  const auto start = rank();
  auto best = start;
  std::vector<NodeId> since_best;
  while (since_best.size() < patience) {
    const NodeId node = next_move(random);
    if (node == no_node) break;
    is_locked_[node] = 1;
    move(node, /*makes_offers=*/true);
    since_best.push_back(node);
    if (rank() < best) {
      best = rank();
      since_best.clear();
    }
  }
  for (const NodeId node : since_best) move(node, /*makes_offers=*/false);
  return best < start;
}

void Bisection::improve(std::size_t patience, Random& random) {
  constexpr int most_passes = 4;
  for (int passes = 0; passes < most_passes && pass(patience, random);) ++passes;
}

}  // namespace seedjudge::hypergraph
