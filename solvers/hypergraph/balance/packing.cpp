#include "solvers/hypergraph/balance/packing.hpp"

#include <bit>
#include <functional>
#include <set>

namespace seedjudge::hypergraph {
namespace {

/// Each part's load less its upper limit, so the one with the most room comes first.
using PartsByLoad = std::set<std::pair<Weight, PartId>>;

/// Gives each free node, heaviest first, the part choose(node, loads so far, the same in order).
template <class Choose>
Partition place_heaviest_first(const Problem& problem, const Choose& choose) {
  const Weights& weights = problem.graph.node_weights;
  Partition partition(weights.size());
  std::vector<Weight> loads(problem.rules.parts);
  std::vector<NodeId> order;
  for (NodeId node = 0; node < weights.size(); ++node) {
    if (problem.is_free(node)) {
      order.push_back(node);
    } else {
      partition[node] = problem.fixed_part(node);
      loads[partition[node]] += weights[node];
    }
  }
  std::ranges::stable_sort(order, std::greater{}, [&](NodeId node) { return weights[node]; });

  PartsByLoad by_load;
  const auto entry = [&](PartId part) { return std::pair{-problem.room(part, loads[part]), part}; };
  for (PartId part = 0; part < loads.size(); ++part) by_load.insert(entry(part));
  for (const NodeId node : order) {
    const PartId part = partition[node] = choose(node, loads, by_load);
    by_load.erase(entry(part));
    loads[part] += weights[node];
    by_load.insert(entry(part));
  }
  return partition;
}

class Exchange {
 public:
  Exchange(const Problem& problem, const Partition& partition, Random& random)
      : problem_{problem}, random_{random}, loads_(problem.rules.parts), movable_(problem.rules.parts) {
    for (NodeId node = 0; node < partition.size(); ++node) {
      loads_[partition[node]] += weight(node);
      if (problem.is_free(node) && weight(node) > 0) movable_[partition[node]].push_back(node);
    }
  }

  void run() {
    const PartId parts = problem_.rules.parts;
    PartId faulty = 0;
    for (std::size_t idle_work = 0; idle_work < patience && parts > 1;) {
      PartId passed = 0;
      for (; passed < parts && problem_.excess(faulty, loads_[faulty]) == 0; ++passed) faulty = (faulty + 1) % parts;
      if (passed == parts) return;
      // Trades between sound parts shake the packing loose when the faulty part is stuck.
      const bool is_stuck = idle_work > patience / 16;
      const PartId first = is_stuck && random_.below(2) == 0 ? random_.below(parts) : faulty;
      const PartId second = (first + 1 + random_.below(parts - 1)) % parts;
      const Weight before = excess_after(first, second, 0);
      const std::size_t work = trade(first, second, is_stuck);
      idle_work = excess_after(first, second, 0) < before ? 0 : idle_work + work + passed;
      faulty = (faulty + 1) % parts;
    }
  }

  void write(Partition& partition) const {
    for (PartId part = 0; part < movable_.size(); ++part)
      for (const NodeId node : movable_[part]) partition[node] = part;
  }

 private:
  static constexpr std::size_t patience = std::size_t{1} << 24;
  static constexpr std::uint32_t most_offered = 7;

  [[nodiscard]] Weight weight(NodeId node) const { return problem_.graph.node_weights[node]; }
  [[nodiscard]] Weight excess_after(PartId first, PartId second, Weight flow) const {
    return problem_.excess(first, loads_[first] - flow) + problem_.excess(second, loads_[second] + flow);
  }

  /// Takes a few random nodes out of the part's list, noting the weight each would carry from `first` to `second`.
  void offer(PartId part, Weight direction) {
    std::vector<NodeId>& nodes = movable_[part];
    for (std::uint32_t taken = 0; taken < most_offered && !nodes.empty(); ++taken) {
      std::swap(nodes[random_.below(nodes.size())], nodes.back());
      offers_.emplace_back(nodes.back(), direction * weight(nodes.back()));
      nodes.pop_back();
    }
  }

  /// Makes the best trade among a few nodes of both parts. Of equals it takes one that moves the fewest nodes, as each
  /// move is likely to cut edges, or else any. Returns the work done.
  std::size_t trade(PartId first, PartId second, bool takes_any) {
    offers_.clear();
    offer(first, 1);
    offer(second, -1);
    const std::uint32_t subsets = 1U << offers_.size();
    std::uint32_t best = 0;
    std::uint32_t equals = 1;
    std::pair least{excess_after(first, second, 0), 0};
    Weight flow = 0;
    for (std::uint32_t step = 1; step < subsets; ++step) {
      const std::uint32_t subset = step ^ (step >> 1);  // A Gray code: one node changes sides per step.
      const int flipped = std::countr_zero(step);
      flow += (subset >> flipped & 1) != 0 ? offers_[flipped].second : -offers_[flipped].second;
      const std::pair excess{excess_after(first, second, flow), takes_any ? 0 : std::popcount(subset)};
      if (excess < least) equals = 0;
      if (excess <= least && random_.below(++equals) == 0) best = subset;
      least = std::min(least, excess);
    }
    for (const auto& [node, carried] : offers_) {
      const bool crosses = (best & 1) != 0;
      best >>= 1;
      movable_[(carried > 0) == crosses ? second : first].push_back(node);
      loads_[first] -= crosses ? carried : 0;
      loads_[second] += crosses ? carried : 0;
    }
    constexpr std::size_t overhead = 64;
    return subsets + overhead;
  }

  Problem problem_;
  Random& random_;
  std::vector<Weight> loads_;
  std::vector<std::vector<NodeId>> movable_;
  std::vector<std::pair<NodeId, Weight>> offers_;
};

}  // namespace

Partition spread_heavy_nodes(const Problem& problem, Partition partition) {
  const Weight slack = problem.headroom();
  return place_heaviest_first(problem, [&](NodeId node, const std::vector<Weight>& loads, const PartsByLoad& by_load) {
    const Weight weight = problem.graph.node_weights[node];
    const bool stays = weight <= slack || weight <= problem.room(partition[node], loads[partition[node]]);
    return stays ? partition[node] : by_load.begin()->second;
  });
}

Partition pack_heaviest_first(const Problem& problem, Fit fit) {
  return place_heaviest_first(problem, [&](NodeId node, const std::vector<Weight>&, const PartsByLoad& by_load) {
    const auto too_full = by_load.upper_bound({-problem.graph.node_weights[node], max_parts});
    return (fit == Fit::tightest && too_full != by_load.begin() ? std::prev(too_full) : by_load.begin())->second;
  });
}

Partition exchange_nodes(const Problem& problem, Partition partition, Random& random) {
  Exchange exchange{problem, partition, random};
  exchange.run();
  exchange.write(partition);
  return partition;
}

}  // namespace seedjudge::hypergraph
