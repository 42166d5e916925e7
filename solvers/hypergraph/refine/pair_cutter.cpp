#include "solvers/hypergraph/refine/pair_cutter.hpp"

#include <optional>

namespace seedjudge::hypergraph {
namespace {

using Side = FlowNetwork::Side;

/// Makes terminals of the first `nodes` vertices, from both ends, until a minimum cut leaves the sources a weight
/// within `limits`. Returns the side whose tree is that cut, or nothing if the flow or the work reached its bound.
std::optional<Side> pierce_until_balanced(FlowNetwork& network, std::uint32_t nodes, WeightLimits limits,
                                          Weight flow_bound, std::size_t work_bound) {
  std::array<std::uint32_t, 2> past_taken{};
  std::array<std::uint32_t, 2> past_free{};
  const auto pierce = [&](Side side, Side from, std::uint32_t& passed) {
    for (; passed < nodes; ++passed) {
      const std::uint32_t vertex = side == Side::source ? passed : nodes - 1 - passed;
      if (network.side(vertex) != from || network.is_terminal(vertex)) continue;
      network.make_terminal(vertex, side);
      return true;
    }
    return false;
  };
  while (network.saturate(flow_bound, work_bound)) {
    const Weight least = network.weight(Side::source);
    const Weight most = least + network.weight(Side::neither);
    if (least >= limits.least && least <= limits.most) return Side::source;
    if (most >= limits.least && most <= limits.most) return Side::sink;
    // A vertex of neither tree joins a side for nothing. One of the other tree raises the flow.
    const bool is_free = least < limits.least && most > limits.most;
    const bool grows_sources = is_free ? limits.least - least > most - limits.most : most < limits.least;
    const Side side = grows_sources ? Side::source : Side::sink;
    if (is_free ? !pierce(side, Side::neither, past_free[side])
                : !pierce(side, grows_sources ? Side::sink : Side::source, past_taken[side]))
      break;
    if (!is_free) past_free = past_taken;
  }
  return std::nullopt;
}

/// Lawler's expansion: all flow through the net passes from an entry to an exit. A terminal among its vertices, which
/// comes last, stands for one of the two.
void link_large_net(std::span<const FlowNetwork::Vertex> vertices, std::array<bool, 2> is_anchored, Weight capacity,
                    std::vector<Weight>& vertex_weights, std::vector<FlowNetwork::Link>& links) {
  std::array<FlowNetwork::Vertex, 2> gates{};
  for (const Side side : {Side::source, Side::sink}) {
    gates[side] = is_anchored[side] ? vertices.back() : vertex_weights.size();
    if (!is_anchored[side]) vertex_weights.push_back(0);
  }
  links.push_back({gates[0], gates[1], capacity, 0});
  for (const auto vertex : vertices.first(vertices.size() - (is_anchored[0] || is_anchored[1] ? 1 : 0))) {
    if (!is_anchored[0]) links.push_back({vertex, gates[0], capacity + 1, 0});
    if (!is_anchored[1]) links.push_back({gates[1], vertex, capacity + 1, 0});
  }
}

}  // namespace

std::uint32_t PairCutter::net_of(EdgeId edge) {
  if (net_numbers_[edge] == 0) {
    nets_.push_back({edge});
    net_numbers_[edge] = nets_.size();
  }
  return net_numbers_[edge] - 1;
}

Weight PairCutter::grow_region(const Border& border, std::size_t side, std::size_t most_pins) {
  const PartId part = border.parts[side];
  const std::size_t first = region_.size();
  const Weight most_weight = state_.load(part) / 2;
  Weight weight = 0;
  std::size_t pins = 0;
  const auto explore = [&](EdgeId edge) {
    constexpr std::size_t largest_explored = 2000;
    if (graph_.pins[edge].size() > largest_explored || std::exchange(nets_[net_of(edge)].is_explored[side], true))
      return;
    for (const NodeId pin : graph_.pins[edge]) {
      if (state_.part_of(pin) != part || is_in_region_[pin] || !state_.problem().is_free(pin)) continue;
      if (weight + graph_.node_weights[pin] > most_weight || pins + graph_.incident[pin].size() > most_pins ||
          region_.size() - first + 1 == state_.members(part))
        continue;
      is_in_region_[pin] = true;
      region_.push_back(pin);
      weight += graph_.node_weights[pin];
      pins += graph_.incident[pin].size();
    }
  };
  for (const EdgeId edge : border.edges) explore(edge);
  for (std::size_t next = first; next < region_.size(); ++next) {
    for (const EdgeId edge : graph_.incident[region_[next]]) {
      ++nets_[net_of(edge)].pins_inside[side];
      if (weight < most_weight && pins < most_pins) explore(edge);
    }
  }
  return weight;
}

Weight PairCutter::link_nets(const Border& border, std::vector<Weight>& vertex_weights,
                             std::vector<FlowNetwork::Link>& links) {
  // Each net's vertices: those of the region, and then room for the two terminals.
  std::vector<std::uint32_t> ends(nets_.size());
  std::uint32_t filled = 0;
  for (std::size_t net = 0; net < nets_.size(); ++net)
    ends[net] = std::exchange(filled, filled + nets_[net].pins_inside[0] + nets_[net].pins_inside[1] + 1);
  std::vector<Vertex> vertices(filled);
  links.reserve(filled);
  for (Vertex vertex = 0; vertex < region_.size(); ++vertex)
    for (const EdgeId edge : graph_.incident[region_[vertex]]) vertices[ends[net_of(edge)]++] = vertex;

  Weight cut = 0;
  for (std::size_t net = 0; net < nets_.size(); ++net) {
    const auto& [edge, inside, unused] = nets_[net];
    const std::array pins{state_.pins_in(edge, border.parts[0]), state_.pins_in(edge, border.parts[1])};
    const std::array is_anchored{pins[0] > inside[0], pins[1] > inside[1]};
    const bool is_cut_anyway =
        (is_anchored[0] && is_anchored[1]) ||
        (state_.problem().rules.objective == Objective::cut && pins[0] + pins[1] < graph_.pins[edge].size());
    if (is_cut_anyway) continue;
    const Weight weight = graph_.edge_weights[edge];
    cut += pins[0] > 0 && pins[1] > 0 ? 2 * weight : 0;
    const std::uint32_t begin = ends[net] - inside[0] - inside[1];
    if (is_anchored[0] || is_anchored[1]) vertices[ends[net]++] = region_.size() + (is_anchored[0] ? 0 : 1);
    const auto own = std::span{vertices}.subspan(begin, ends[net] - begin);
    if (own.size() > 3) {
      link_large_net(own, is_anchored, 2 * weight, vertex_weights, links);
      continue;
    }
    // Any cut of a triangle crosses two of its sides.
    const Weight capacity = own.size() == 2 ? 2 * weight : weight;
    for (std::size_t i = 1; i < own.size(); ++i)
      for (std::size_t j = 0; j < i; ++j) links.push_back({own[j], own[i], capacity, capacity});
  }
  return cut;
}

std::vector<NodeId> PairCutter::cut(const Border& border, std::size_t most_pins) {
  is_in_region_.resize(graph_.node_count());
  net_numbers_.resize(graph_.edge_count());
  for (const NodeId node : region_) is_in_region_[node] = false;
  for (const Net& net : nets_) net_numbers_[net.edge] = 0;
  region_.clear();
  nets_.clear();

  // The region runs from deep in the first part to deep in the second. The rest of each part is one terminal.
  const std::array loads{state_.load(border.parts[0]), state_.load(border.parts[1])};
  const Weight source_weight = loads[0] - grow_region(border, 0, most_pins / 2);
  std::ranges::reverse(region_);
  const Weight sink_weight = loads[1] - grow_region(border, 1, most_pins / 2);
  const auto nodes = static_cast<Vertex>(region_.size());

  std::vector<Weight> vertex_weights;
  vertex_weights.reserve(region_.size() + 2);
  for (const NodeId node : region_) vertex_weights.push_back(graph_.node_weights[node]);
  vertex_weights.insert(vertex_weights.end(), {source_weight, sink_weight});
  std::vector<FlowNetwork::Link> links;
  const Weight cut = link_nets(border, vertex_weights, links);
  if (cut == 0) return {};
  FlowNetwork network{vertex_weights, links};
  network.make_terminal(nodes, Side::source);
  network.make_terminal(nodes + 1, Side::sink);

  // A part that is outside its limits may stay as far outside.
  const Rules& rules = state_.problem().rules;
  const std::array own{rules.limits(border.parts[0]), rules.limits(border.parts[1])};
  const Weight least_gain =
      std::max(std::min<Weight>(0, own[0].least - loads[0]), std::min<Weight>(0, loads[1] - own[1].most));
  const Weight most_gain =
      std::min(std::max<Weight>(0, own[0].most - loads[0]), std::max<Weight>(0, loads[1] - own[1].least));
  constexpr std::size_t work_per_pin = 64;
  const auto tree = pierce_until_balanced(network, nodes, {loads[0] + least_gain, loads[0] + most_gain}, cut,
                                          most_pins * work_per_pin);

  std::vector<NodeId> crossing;
  for (Vertex vertex = 0; tree && vertex < nodes; ++vertex) {
    const bool goes_first = (network.side(vertex) == *tree) == (*tree == Side::source);
    if (goes_first != (state_.part_of(region_[vertex]) == border.parts[0])) crossing.push_back(region_[vertex]);
  }
  return crossing;
}

}  // namespace seedjudge::hypergraph
