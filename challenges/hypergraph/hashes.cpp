#include "challenges/hypergraph/hashes.hpp"

namespace seedjudge::hypergraph {

Digest hash_hypergraph(const Hypergraph& graph) {
  return Sha256{}
      .add_text("seedjudge/hypergraph/1")
      .add_number<std::uint64_t>(graph.node_count())
      .add_number<std::uint64_t>(graph.edge_count())
      .add_array(graph.pins.offsets)
      .add_array(graph.pins.ids)
      .add_array(graph.node_weights)
      .add_array(graph.edge_weights)
      .finish();
}

Digest hash_instance(const Digest& hypergraph_hash, const Rules& rules) {
  return Sha256{}
      .add_text("seedjudge/hypergraph-instance/1")
      .add_array(hypergraph_hash.bytes)
      .add_number<std::uint64_t>(rules.parts)
      .add_number<std::uint64_t>(rules.min_part_weight)
      .add_number<std::uint64_t>(rules.max_part_weight)
      .add_number<std::uint64_t>(rules.objective == Objective::km1 ? 0 : 1)
      .add_number<std::uint64_t>(rules.fixed.size())
      .add_array(rules.fixed)
      .finish();
}

Digest hash_partition(const Partition& partition) {
  return Sha256{}
      .add_text("seedjudge/hypergraph-partition/1")
      .add_number<std::uint64_t>(partition.size())
      .add_array(partition)
      .finish();
}

}  // namespace seedjudge::hypergraph
