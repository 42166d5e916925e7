#include "challenges/hypergraph/hashes.hpp"

namespace seedjudge::hypergraph {

Digest hash_hypergraph(const Hypergraph& graph) {
  const bool has_one_kind = graph.weight_kinds() == 1;
  Sha256 hash;
  hash.add_text(has_one_kind ? "seedjudge/hypergraph/1" : "seedjudge/hypergraph/2")
      .add_number<std::uint64_t>(graph.node_count())
      .add_number<std::uint64_t>(graph.edge_count())
      .add_array(graph.pins.offsets)
      .add_array(graph.pins.ids)
      .add_array(graph.node_weights)
      .add_array(graph.edge_weights);
  for (const Weights& of_kind : graph.further_node_weights) hash.add_array(of_kind);
  return hash.finish();
}

Digest hash_instance(const Digest& hypergraph_hash, const Rules& rules) {
  Sha256 hash;
  hash.add_text(rules.part_limits.empty() ? "seedjudge/hypergraph-instance/1" : "seedjudge/hypergraph-instance/2")
      .add_array(hypergraph_hash.bytes)
      .add_number<std::uint64_t>(rules.parts)
      .add_number<std::uint64_t>(rules.min_part_weight)
      .add_number<std::uint64_t>(rules.max_part_weight)
      .add_number<std::uint64_t>(rules.objective == Objective::km1 ? 0 : 1)
      .add_number<std::uint64_t>(rules.fixed.size())
      .add_array(rules.fixed);
  for (const auto [least, most] : rules.part_limits)
    hash.add_number<std::uint64_t>(least).add_number<std::uint64_t>(most);
  return hash.finish();
}

Digest hash_partition(const Partition& partition) {
  return Sha256{}
      .add_text("seedjudge/hypergraph-partition/1")
      .add_number<std::uint64_t>(partition.size())
      .add_array(partition)
      .finish();
}

}  // namespace seedjudge::hypergraph
