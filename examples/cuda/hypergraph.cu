// Starts from a greedy partition. In each pass the GPU finds the part that each node has most edges in, and the host
// makes those moves that keep the balance and do no harm.
//
// $ build/solver solve hypergraph --track n_h_edges=10000 --seed demo --solver mine
#include "challenges/hypergraph/challenge.hpp"
#include "common/launch.cuh"
#include "solvers/hypergraph/balance/rebalance.hpp"
#include "solvers/hypergraph/greedy.hpp"
#include "solvers/solver.hpp"

namespace mine {

using namespace seedjudge;
using namespace seedjudge::hypergraph;

/// For each node, the part with room, other than its own, that most of its edges touch. If none has room, its own.
std::vector<PartId> propose(const PartitionState& state, const gpu::Buffer<std::uint32_t>& node_offsets,
                            const gpu::Buffer<EdgeId>& node_edges) {
  const auto& [graph, rules] = state.problem();
  const PartId parts = rules.parts;
  std::vector<std::uint32_t> room(parts);
  for (PartId part = 0; part < parts; ++part) room[part] = state.load(part) < rules.max_part_weight;

  const gpu::Buffer room_buffer{room};
  const gpu::Buffer partition{state.partition()};
  const auto pin_counts = gpu::Buffer<std::uint32_t>::zeros(std::size_t{graph.edge_count()} * parts);
  // A kernel takes plain pointers.
  const std::uint32_t *offsets = node_offsets.data(), *edges = node_edges.data(), *has_room = room_buffer.data();
  std::uint32_t *part_of = partition.data(), *pins = pin_counts.data();

  gpu::for_each(graph.node_count(), [=] __device__(std::size_t node) {
    for (auto i = offsets[node]; i < offsets[node + 1]; ++i)
      atomicAdd(&pins[std::size_t{edges[i]} * parts + part_of[node]], 1U);
  });
  gpu::for_each(graph.node_count(), [=] __device__(std::size_t node) {
    const PartId home = part_of[node];
    std::uint32_t most = 0;
    for (PartId part = 0; part < parts; ++part) {
      if (part == home || !has_room[part]) continue;
      std::uint32_t touching = 0;
      for (auto i = offsets[node]; i < offsets[node + 1]; ++i)
        touching += pins[std::size_t{edges[i]} * parts + part] > 0;
      if (touching <= most) continue;
      most = touching;
      part_of[node] = part;
    }
  });
  return partition.download();
}

Solved<Partition> solve(const Instance& instance, const SolveRequest& request) {
  const auto& [graph, rules, track, baseline] = instance;
  PartitionState state{{graph, rules}, greedy_partition({graph, rules})};
  if (Random random{request.seed.word(0)}; !rebalance(state, random, request.context.threads)) fail_to_pack(rules);

  const gpu::Buffer offsets{graph.incident.offsets};
  const gpu::Buffer edges{graph.incident.ids};
  for (auto passes = request.settings.integer("passes", 0, 1'000'000); passes > 0; --passes) {
    const std::vector<PartId> wanted = propose(state, offsets, edges);
    for (NodeId node = 0; node < graph.node_count(); ++node) {
      if (!state.may_leave(node) || state.load(wanted[node]) + graph.node_weights[node] > rules.max_part_weight)
        continue;
      const PartId home = state.part_of(node);
      const Weight before = state.cost();
      state.move(node, wanted[node]);
      if (state.cost() > before) state.move(node, home);
    }
  }
  return {.solution = state.partition()};
}

const SolverRegistration<Partitioning> registration{{.name = "mine",
                                                     .summary = "Moves the nodes that the GPU proposes",
                                                     .device = Device::gpu,
                                                     .settings = {{"passes", "30", "how many rounds of proposals"}}},
                                                    solve};

}  // namespace mine
