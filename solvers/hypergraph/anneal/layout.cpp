#include "solvers/hypergraph/anneal/layout.hpp"

#include <cmath>
#include <numeric>

#include "solvers/hypergraph/statistics.hpp"

namespace seedjudge::hypergraph::anneal {
namespace {

double scale_to_fit(const Weights& weights) {
  constexpr double largest_sum = 1 << 30;
  return std::min(1.0, largest_sum / static_cast<double>(std::reduce(weights.begin(), weights.end(), Weight{1})));
}

/// Saturates, because a group of parts keeps the limit of the whole problem, which may be far above its own weight.
std::int32_t scaled(Weight weight, double scale) {
  return static_cast<std::int32_t>(std::min<double>(INT32_MAX, std::ceil(static_cast<double>(weight) * scale)));
}

/// A stable counting sort.
std::vector<NodeId> positions_by_degree(const Hypergraph& graph) {
  std::vector<NodeId> next;
  for (NodeId node = 0; node < graph.node_count(); ++node) {
    const std::size_t degree = graph.incident[node].size();
    if (degree >= next.size()) next.resize(degree + 1);
    ++next[degree];
  }
  std::exclusive_scan(next.rbegin(), next.rend(), next.rbegin(), NodeId{0});
  std::vector<NodeId> positions(graph.node_count());
  for (NodeId node = 0; node < graph.node_count(); ++node) positions[node] = next[graph.incident[node].size()]++;
  return positions;
}

/// Returns the edge of each wide row.
std::vector<EdgeId> add_rows(Layout& layout, bool tames_large_edges) {
  const auto& [graph, rules] = layout.problem;
  std::vector<EdgeId> wide_edges;
  constexpr float pull = 2;
  for (EdgeId edge = 0; edge < graph.edge_count(); ++edge) {
    const auto size = static_cast<std::int32_t>(graph.pins[edge].size());
    const Row row{.empty_count = rules.objective == Objective::km1 ? -1 : 1 - size,
                  .weight = size > 1 ? scaled(graph.edge_weights[edge], layout.cost_scale) : 0};
    if (graph.pins[edge].size() <= layout.largest_narrow) {
      layout.narrow_rows[edge] = row;
    } else {
      wide_edges.push_back(edge);
      layout.wide_rows.push_back(row);
      const auto pins = static_cast<float>(size);
      layout.wide_edges.push_back(tames_large_edges ? WideEdge{pull * static_cast<float>(row.weight) / (pins * pins),
                                                               row.empty_count + size / 4}
                                                    : WideEdge{});
    }
  }
  return wide_edges;
}

/// Gives each node its range of `incidences`.
void reserve_incidences(Layout& layout) {
  const IdLists& incident = layout.problem.graph.incident;
  for (NodeId id = 0; id < incident.size(); ++id) layout.nodes[layout.positions[id]].end = incident[id].size();
  std::uint32_t filled = 0;
  for (Node& node : layout.nodes) {
    node.first = filled;
    node.end = filled += node.end;
  }
}

void add_node(Layout& layout, NodeId id, const std::vector<EdgeId>& wide_edges) {
  const Hypergraph& graph = layout.problem.graph;
  Node& node = layout.nodes[layout.positions[id]];
  node.weight = scaled(graph.node_weights[id], layout.weight_scale);
  node.is_fixed = layout.problem.is_free(id) ? 0 : 1;
  node.first_wide = node.end;
  std::uint32_t next_narrow = node.first;
  for (const EdgeId edge : graph.incident[id]) {
    if (graph.pins[edge].size() <= layout.largest_narrow) {
      layout.incidences[next_narrow++] = {edge, layout.narrow_rows[edge].weight};
    } else {
      const auto row = static_cast<std::uint32_t>(std::ranges::lower_bound(wide_edges, edge) - wide_edges.begin());
      layout.incidences[--node.first_wide] = {row, layout.wide_rows[row].weight};
    }
  }
}

float heat_of(const Layout& layout, NodeId id) {
  constexpr float most_heat = 2;
  const Hypergraph& graph = layout.problem.graph;
  float shares = 0;
  float squares = 0;
  for (const EdgeId edge : graph.incident[id]) {
    const auto weight = static_cast<float>(graph.edge_weights[edge]);
    shares += weight / static_cast<float>(graph.pins[edge].size());
    squares += weight * weight;
  }
  const float unit = std::min(static_cast<float>(layout.cost_unit / layout.cost_scale), std::sqrt(squares / 3));
  return unit > 0 ? std::min(1.0F, most_heat * shares / unit) : 1;
}

}  // namespace

Layout::Layout(const Problem& source, bool tames_large_edges, ThreadPool& threads)
    : problem{source},
      largest_narrow{tames_large_edges ? largest_untamed_edge : largest_narrow_edge},
      nodes(source.graph.node_count()),
      positions{positions_by_degree(source.graph)},
      incidences(source.graph.pin_count()),
      narrow_rows(source.graph.edge_count()),
      heats(source.graph.node_count(), 1),
      cost_scale{scale_to_fit(source.graph.edge_weights)},
      weight_scale{scale_to_fit(source.graph.node_weights)},
      mean_weight{std::max(1.0, weight_scale * static_cast<double>(source.graph.total_node_weight())) /
                  source.graph.node_count()},
      cost_unit{cost_scale * typical_move_cost(source.graph)} {
  const Weight lightest = std::ranges::min(source.graph.node_weights);
  for (PartId part = 0; part < source.rules.parts; ++part) {
    const auto [least, most] = source.rules.limits(part);
    limits[part] = {scaled(std::min(std::max(least, lightest), most), weight_scale), scaled(most, weight_scale)};
  }
  const std::vector<EdgeId> edge_of_row = add_rows(*this, tames_large_edges);
  reserve_incidences(*this);
  threads.run_ranges(nodes.size(), source.nodes_per_task(), [&](NodeId begin, NodeId end) {
    for (NodeId id = begin; id < end; ++id) {
      add_node(*this, id, edge_of_row);
      if (tames_large_edges) heats[positions[id]] = heat_of(*this, id);
    }
  });
}

std::uint32_t Layout::hubs() const {
  constexpr std::size_t most_cheap_degree = 64;
  return nodes_above(std::max(most_cheap_degree, hub_threshold(problem.graph)));
}

std::uint32_t Layout::nodes_above(std::uint32_t degree) const {
  return std::ranges::partition_point(nodes, [degree](const Node& node) { return node.degree() > degree; }) -
         nodes.begin();
}

}  // namespace seedjudge::hypergraph::anneal
