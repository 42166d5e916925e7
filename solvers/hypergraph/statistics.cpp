#include "solvers/hypergraph/statistics.hpp"

#include <array>
#include <atomic>
#include <bit>
#include <cmath>
#include <functional>
#include <numeric>

#include "common/random.hpp"

namespace seedjudge::hypergraph {
namespace {

constexpr std::uint32_t samples = 1023;

template <class Measure>
std::vector<double> sample_nodes(const Hypergraph& graph, const Measure& measure,
                                 ThreadPool& threads = calling_thread()) {
  Random random{0};
  std::vector<NodeId> nodes(std::min(samples, graph.node_count()));
  const bool takes_all = graph.node_count() <= samples;
  for (NodeId i = 0; i < nodes.size(); ++i) nodes[i] = takes_all ? i : random.below(graph.node_count());
  std::vector<double> values(nodes.size());
  constexpr std::size_t nodes_per_task = 128;
  threads.run_ranges(nodes.size(), nodes_per_task, [&](std::size_t begin, std::size_t end) {
    for (std::size_t i = begin; i < end; ++i) values[i] = measure(nodes[i]);
  });
  return values;
}

/// Bounds the work per node and per edge, and the hubs that are compared: a bit each in one word.
constexpr std::size_t few = 32;

std::span<const std::uint32_t> first_few(std::span<const std::uint32_t> ids) {
  return ids.first(std::min(ids.size(), few));
}

}  // namespace

double typical_move_cost(const Hypergraph& graph) {
  // A node's edges pull it different ways, so their weights add up like the steps of a random walk.
  auto pulls = sample_nodes(graph, [&](NodeId node) {
    double squares = 0;
    for (const EdgeId edge : graph.incident[node]) {
      const auto weight = static_cast<double>(graph.edge_weights[edge]);
      squares += graph.pins[edge].size() > 1 ? weight * weight : 0;
    }
    return squares;
  });
  std::erase(pulls, 0);
  if (pulls.empty()) return 1;
  // A geometric mean that needs no logarithm: the bits of a double rise almost as its logarithm does.
  std::uint64_t mean_bits = 0;
  for (const double pull : pulls) mean_bits += std::bit_cast<std::uint64_t>(pull) / pulls.size();
  constexpr double edges_of_unit_node = 3;
  return std::sqrt(std::bit_cast<double>(mean_bits) / edges_of_unit_node);
}

Mobility mobility_of(const Hypergraph& graph, const Partition& partition, ThreadPool& threads) {
  constexpr std::uint32_t parts_told_apart = 64;
  std::atomic<std::size_t> on_boundary = 0;
  const std::vector<double> is_loose = sample_nodes(
      graph,
      [&](NodeId node) {
        std::array<Weight, parts_told_apart> ties{};
        for (const EdgeId edge : first_few(graph.incident[node])) {
          std::uint64_t touched = 0;
          for (const NodeId pin : first_few(graph.pins[edge]))
            if (pin != node) touched |= std::uint64_t{1} << partition[pin] % parts_told_apart;
          for (; touched != 0; touched &= touched - 1) ties[std::countr_zero(touched)] += graph.edge_weights[edge];
        }
        const Weight at_home = std::exchange(ties[partition[node] % parts_told_apart], 0);
        const Weight elsewhere = std::ranges::max(ties);
        if (elsewhere > 0) ++on_boundary;
        return elsewhere >= at_home;
      },
      threads);
  const auto sampled = static_cast<double>(is_loose.size());
  return {static_cast<double>(on_boundary) / sampled, static_cast<double>(std::ranges::count(is_loose, 1)) / sampled};
}

bool has_large_edges(const Hypergraph& graph) {
  constexpr std::size_t large = 15;
  return graph.pin_count() > large * graph.edge_count();
}

std::size_t hub_threshold(const Hypergraph& graph) { return 4 * graph.pin_count() / graph.node_count(); }

double hub_share(const Hypergraph& graph) {
  const std::size_t threshold = hub_threshold(graph);
  std::size_t hub_pins = 0;
  for (NodeId node = 0; node < graph.node_count(); ++node)
    if (graph.incident[node].size() > threshold) hub_pins += graph.incident[node].size();
  return static_cast<double>(hub_pins) / static_cast<double>(std::max<std::size_t>(1, graph.pin_count()));
}

double hub_cohesion(const Hypergraph& graph) {
  if (graph.node_count() < few) return 0;
  std::vector<NodeId> hubs(graph.node_count());
  std::iota(hubs.begin(), hubs.end(), 0);
  std::ranges::partial_sort(hubs, hubs.begin() + few, std::greater{}, [&](NodeId node) {
    return std::pair{graph.incident[node].size(), node};
  });
  std::vector<std::uint32_t> hubs_in(graph.edge_count());
  for (std::size_t rank = 0; rank < few; ++rank)
    for (const EdgeId edge : graph.incident[hubs[rank]]) hubs_in[edge] |= 1U << rank;
  int pairs = 0;
  for (std::size_t rank = 0; rank < few; ++rank) {
    std::uint32_t met = 1U << rank;
    for (const EdgeId edge : graph.incident[hubs[rank]]) met |= graph.pins[edge].size() <= few ? hubs_in[edge] : 0;
    pairs += std::popcount(met) - 1;
  }
  return pairs / static_cast<double>(few * (few - 1));
}

double overlap_share(const Hypergraph& graph) {
  const std::size_t threshold = hub_threshold(graph);
  const std::vector<double> overlaps = sample_nodes(graph, [&](NodeId node) {
    std::vector<NodeId> neighbours;
    for (const EdgeId edge : first_few(graph.incident[node])) {
      if (graph.pins[edge].size() > few) continue;
      for (const NodeId pin : graph.pins[edge])
        if (pin != node && graph.incident[pin].size() <= threshold) neighbours.push_back(pin);
    }
    std::ranges::sort(neighbours);
    return std::ranges::adjacent_find(neighbours) != neighbours.end();
  });
  return static_cast<double>(std::ranges::count(overlaps, 1)) / static_cast<double>(overlaps.size());
}

}  // namespace seedjudge::hypergraph
