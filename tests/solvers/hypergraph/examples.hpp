#pragma once

#include <gtest/gtest.h>

#include <algorithm>
#include <set>
#include <string>
#include <vector>

#include "challenges/hypergraph/challenge.hpp"
#include "common/random.hpp"
#include "solvers/solver.hpp"
#include "tests/support/solving.hpp"
#include "tests/support/support.hpp"

namespace seedjudge::hypergraph {

inline void add_edge(IdLists& pins, const std::set<NodeId>& nodes) {
  pins.ids.insert(pins.ids.end(), nodes.begin(), nodes.end());
  pins.end_list();
}

inline Instance with_parts(Hypergraph graph, PartId parts, Weight max_part_weight) {
  return {.graph = std::move(graph), .rules = {.parts = parts, .max_part_weight = max_part_weight}};
}

/// Cliques of 8 nodes, each tied to the next by one edge. Giving each its own part cuts only those edges.
inline Instance ring_of_cliques(PartId cliques) {
  constexpr NodeId size = 8;
  // Node i of clique c is i * cliques + c, so the numbering gives nothing away.
  IdLists pins;
  for (NodeId clique = 0; clique < cliques; ++clique) {
    for (NodeId i = 0; i < size; ++i)
      for (NodeId j = 0; j < i; ++j) add_edge(pins, {i * cliques + clique, j * cliques + clique});
    add_edge(pins, {clique, cliques + (clique + 1) % cliques});
  }
  return with_parts(Hypergraph::unweighted(std::move(pins), size * cliques), cliques, size);
}

/// A square grid whose edges join neighbours, in parts with 3% of slack.
inline Instance grid(NodeId side, PartId parts) {
  IdLists pins;
  for (NodeId node = 0; node < side * side; ++node) {
    if (node % side > 0) add_edge(pins, {node - 1, node});
    if (node >= side) add_edge(pins, {node - side, node});
  }
  return with_parts(Hypergraph::unweighted(std::move(pins), side * side), parts,
                    (side * side + parts - 1) / parts * 103 / 100);
}

/// Weights from 0 up, single pins, huge edges, isolated nodes and one hub.
inline Hypergraph awkward_hypergraph(NodeId nodes, Weight heaviest, Random& random) {
  IdLists pins;
  std::vector<Weight> edge_weights;
  const auto weight = [&] { return static_cast<Weight>(random.next() % (heaviest + 1)); };
  for (std::uint32_t edge = random.below(3 * nodes); edge > 0; --edge) {
    std::set<NodeId> members{random.below(2) == 0 ? 0 : random.below(nodes)};
    for (std::uint32_t more = random.below(random.below(60) == 0 ? nodes : 5); more > 0; --more)
      members.insert(random.below(nodes));
    add_edge(pins, members);
    edge_weights.push_back(weight());
  }
  std::vector<Weight> node_weights(nodes);
  std::ranges::generate(node_weights, weight);
  return Hypergraph::weighted(std::move(pins), std::move(node_weights), std::move(edge_weights));
}

inline Partition random_partition(NodeId nodes, PartId parts, Random& random) {
  Partition partition(nodes);
  for (NodeId node = 0; node < nodes; ++node) partition[node] = node < parts ? node : random.below(parts);
  return partition;
}

inline Instance seeded(EdgeId edges) {
  return Partitioning::generate(Settings::parse("n_h_edges=" + std::to_string(edges)), Seed::from_text("tests"),
                                test::two_threads());
}

inline Verdict verdict_on(const Instance& instance, const Partition& partition) {
  ThreadPool threads{1};
  return Partitioning::verify(instance, partition, {}, {threads});
}

/// The verifier's figure for the instance's objective.
inline Weight cost_of(const Instance& instance, const Partition& partition) {
  return test::fact(verdict_on(instance, partition).metrics,
                    instance.rules.objective == Objective::km1 ? "km1" : "cut");
}

inline testing::AssertionResult is_valid(const Instance& instance, const Partition& partition) {
  const auto rejection = verdict_on(instance, partition).rejection;
  return rejection ? testing::AssertionFailure() << rejection->message : testing::AssertionSuccess();
}

/// A test that runs once on the CPU and once on the GPU.
class OnEachDevice : public testing::TestWithParam<Device> {
 protected:
  void SetUp() override {
    if (GetParam() == Device::gpu) {
      SKIP_WITHOUT_GPU();
    }
  }
};

}  // namespace seedjudge::hypergraph

#define RUN_ON_EACH_DEVICE(suite)                                                  \
  INSTANTIATE_TEST_SUITE_P(Cpu, suite, testing::Values(::seedjudge::Device::cpu)); \
  INSTANTIATE_TEST_SUITE_P(Gpu, suite, testing::Values(::seedjudge::Device::gpu))
