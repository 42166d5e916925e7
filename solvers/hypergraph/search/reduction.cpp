#include "solvers/hypergraph/search/reduction.hpp"

#include <bit>
#include <functional>
#include <numeric>
#include <queue>
#include <utility>

#include "solvers/hypergraph/coarsen/coarseners.hpp"
#include "solvers/hypergraph/coarsen/hierarchy.hpp"

namespace seedjudge::hypergraph {
namespace {

/// Per node, a hash of its edges that can cost anything, or 0 if it has none.
std::vector<std::uint64_t> neighbourhoods(const Problem& problem, ThreadPool& threads) {
  const Hypergraph& graph = problem.graph;
  std::vector<std::uint64_t> hashes(graph.node_count());
  threads.run_ranges(hashes.size(), problem.nodes_per_task(), [&](NodeId begin, NodeId end) {
    for (NodeId node = begin; node < end; ++node)
      for (const EdgeId edge : graph.incident[node])
        if (graph.pins[edge].size() > 1 && graph.edge_weights[edge] > 0) hashes[node] += mix64(edge);
  });
  return hashes;
}

/// Leads each node to an earlier one of the same hash, unless that is 0 or the cluster would outweigh the limit.
void merge_twins(const Hypergraph& graph, const std::vector<std::uint64_t>& hashes, Weight limit,
                 std::vector<NodeId>& leaders) {
  constexpr NodeId vacant = UINT32_MAX;
  std::vector<NodeId> table(std::bit_ceil(2 * hashes.size()), vacant);
  std::vector<Weight> weights = graph.node_weights;
  for (NodeId node = 0; node < hashes.size(); ++node) {
    if (hashes[node] == 0) continue;
    std::size_t slot = hashes[node] & (table.size() - 1);
    while (table[slot] != vacant && hashes[table[slot]] != hashes[node]) slot = (slot + 1) & (table.size() - 1);
    if (table[slot] != vacant && weights[table[slot]] + weights[node] <= limit)
      weights[leaders[node] = table[slot]] += weights[node];
    else
      table[slot] = node;
  }
}

/// Whether the nodes could bring every part up to its lower limit by themselves.
bool covers_lower_limits(const Problem& problem, const std::vector<NodeId>& nodes) {
  Weight lack = 0;
  for (PartId part = 0; part < problem.rules.parts; ++part) lack += problem.rules.limits(part).least;
  for (const NodeId node : nodes) lack -= problem.graph.node_weights[node];
  return lack <= 0;
}

}  // namespace

std::optional<Reduction> Reduction::of(const Problem& whole, const std::optional<Partition>& start,
                                       ThreadPool& threads) {
  const Hypergraph& graph = whole.graph;
  const Weight slack = whole.slack();
  std::vector<std::uint64_t> hashes = neighbourhoods(whole, threads);
  std::vector<NodeId> leaders(graph.node_count());
  std::iota(leaders.begin(), leaders.end(), 0);

  // One such node for each part stays, so that no part has to be left empty.
  std::vector<NodeId> fillers;
  std::vector<std::optional<NodeId>> stand_ins(whole.rules.parts);
  std::size_t isolated = 0;
  for (NodeId node = 0; node < hashes.size(); ++node) {
    if (!whole.is_free(node)) {
      hashes[node] = 0;
    } else if (hashes[node] != 0) {
      hashes[node] += start ? mix64(~std::uint64_t{(*start)[node]}) : 0;
    } else if (graph.node_weights[node] <= slack) {
      std::optional<NodeId>& stand_in = stand_ins[start ? (*start)[node] : isolated++ % stand_ins.size()];
      if (stand_in) fillers.push_back(node);
      stand_in = leaders[node] = stand_in.value_or(node);
    }
  }
  // If there are too few to go round, the search must choose the parts that get them, so they stay as twins.
  if (!covers_lower_limits(whole, fillers)) {
    for (const NodeId node : std::exchange(fillers, {})) {
      hashes[node] = mix64(~std::uint64_t{start ? (*start)[node] : 0});
      leaders[node] = node;
    }
  }
  merge_twins(graph, hashes, std::max<Weight>(1, slack / 2), leaders);

  std::size_t gone = 0;
  for (NodeId node = 0; node < leaders.size(); ++node) gone += leaders[node] != node ? 1 : 0;
  constexpr std::size_t one_in = 20;
  if (gone * one_in < leaders.size()) return std::nullopt;
  return Reduction{whole, contract(graph, leaders, threads), std::move(fillers)};
}

Reduction::Reduction(const Problem& whole, Contraction contraction, std::vector<NodeId> fillers)
    : whole_{whole}, contraction_{std::move(contraction)}, fillers_{std::move(fillers)} {
  const Weights& weights = whole.graph.node_weights;
  std::ranges::stable_sort(fillers_, std::greater{}, [&](NodeId node) { return weights[node]; });
  for (const NodeId node : fillers_) contraction_.graph.node_weights[contraction_.cluster_of[node]] -= weights[node];
  // The fillers, if there are any, see to the lower limits.
  rules_ = with_limits(whole.rules, [this](WeightLimits limits) {
    return WeightLimits{fillers_.empty() ? limits.least : 0, limits.most};
  });
  rules_.fixed = per_cluster(contraction_, whole.rules.fixed);
}

Partition Reduction::reduced(const Partition& start) const { return per_cluster(contraction_, start); }

Partition Reduction::expanded(const Partition& partition) const {
  std::vector<Weight> loads(rules_.parts);
  for (NodeId node = 0; node < partition.size(); ++node)
    loads[partition[node]] += contraction_.graph.node_weights[node];
  // Parts below their lower limits come first, and then those with the most room.
  const auto claim_of = [&](PartId part) {
    return std::tuple{std::max<Weight>(0, whole_.rules.limits(part).least - loads[part]),
                      whole_.room(part, loads[part]), part};
  };
  std::priority_queue<decltype(claim_of(0))> claims;
  for (PartId part = 0; part < rules_.parts; ++part) claims.push(claim_of(part));

  Partition whole = per_node(contraction_, partition);
  for (const NodeId node : fillers_) {
    const PartId part = whole[node] = std::get<PartId>(claims.top());
    claims.pop();
    loads[part] += whole_.graph.node_weights[node];
    claims.push(claim_of(part));
  }
  return whole;
}

}  // namespace seedjudge::hypergraph
