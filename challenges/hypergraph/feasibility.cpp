#include "challenges/hypergraph/feasibility.hpp"

#include <algorithm>

#include "challenges/hypergraph/balance.hpp"
#include "challenges/hypergraph/limits.hpp"
#include "common/error.hpp"
#include "common/text.hpp"

namespace seedjudge::hypergraph {
namespace {

template <class... Pieces>
[[noreturn]] void infeasible(const Pieces&... cause) {
  throw InputError{concat("no valid partition exists: ", cause...)};
}

void require_room(const Hypergraph& graph, const Rules& rules) {
  const Weight total = graph.total_node_weight();
  const Weight most = rules.max_part_weight;
  const auto heaviest = std::ranges::max_element(graph.node_weights);
  if (*heaviest > most)
    infeasible("node ", heaviest - graph.node_weights.begin() + 1, " has weight ", *heaviest,
               ", above a part's limit of ", most);
  if (most < even_share(total, rules.parts))
    infeasible(rules.parts, " parts of weight at most ", most, " cannot hold the total weight of ", total);
  if (rules.min_part_weight > total / rules.parts)
    infeasible("the total weight of ", total, " cannot fill ", rules.parts, " parts of weight at least ",
               rules.min_part_weight);
  const auto large = std::ranges::count_if(graph.node_weights, [most](Weight weight) { return 2 * weight > most; });
  if (large > rules.parts)
    infeasible(large, " nodes each have more than half of a part's weight limit of ", most, ", but there are only ",
               rules.parts, " parts");
}

void require_room_beside_fixed_nodes(const Hypergraph& graph, const Rules& rules) {
  std::vector<Weight> fixed_weight(rules.parts);
  std::vector<bool> occupied(rules.parts);
  std::ptrdiff_t free_nodes = 0;
  Weight free_weight = 0;
  Weight heaviest_free = 0;
  for (NodeId node = 0; node < graph.node_count(); ++node) {
    const Weight weight = graph.node_weights[node];
    if (const PartId part = rules.fixed[node]; part != free_node) {
      fixed_weight[part] += weight;
      occupied[part] = true;
    } else {
      ++free_nodes;
      free_weight += weight;
      heaviest_free = std::max(heaviest_free, weight);
    }
  }

  Weight lacking = 0;
  for (PartId part = 0; part < rules.parts; ++part) {
    if (fixed_weight[part] > rules.max_part_weight)
      infeasible("the nodes fixed in part ", part, " have weight ", fixed_weight[part], ", above the limit of ",
                 rules.max_part_weight);
    lacking += std::max<Weight>(0, rules.min_part_weight - fixed_weight[part]);
  }
  if (const auto empty = std::count(occupied.begin(), occupied.end(), false); empty > free_nodes)
    infeasible("too few free nodes (", free_nodes, ") for the parts that have no fixed node (", empty, ')');
  if (lacking > free_weight)
    infeasible("beside the fixed nodes, the parts need weight ", lacking, " to reach their lower limit of ",
               rules.min_part_weight, ", but the free nodes have ", free_weight);
  if (const Weight room = rules.max_part_weight - std::ranges::min(fixed_weight); heaviest_free > room)
    infeasible("a free node has weight ", heaviest_free, ", but beside the fixed nodes no part has room for more than ",
               room);
}

}  // namespace

void require_bounded_weights(const Hypergraph& graph) {
  __int128 node_weight = 0;
  for (const Weight weight : graph.node_weights) node_weight += weight;
  if (node_weight > max_weight) throw InputError{concat("the total node weight is past the limit of ", max_weight)};

  __int128 worst_km1 = 0;
  for (EdgeId edge = 0; edge < graph.edge_count(); ++edge)
    worst_km1 += __int128{graph.edge_weights[edge]} * std::max<std::ptrdiff_t>(1, std::ssize(graph.pins[edge]) - 1);
  if (worst_km1 > max_weight)
    throw InputError{concat("the edge weights are so large that km1 could pass the limit of ", max_weight)};
}

void require_feasible(const Hypergraph& graph, const Rules& rules) {
  if (rules.parts > graph.node_count())
    infeasible(rules.parts, " parts need a node each, but the hypergraph has ", graph.node_count());
  require_room(graph, rules);
  if (!rules.fixed.empty()) require_room_beside_fixed_nodes(graph, rules);
}

}  // namespace seedjudge::hypergraph
