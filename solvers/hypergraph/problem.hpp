#pragma once

#include <algorithm>
#include <numeric>
#include <span>

#include "challenges/hypergraph/instance.hpp"
#include "common/system/threads.hpp"

namespace seedjudge::hypergraph {

/// A pool that runs all its tasks on the thread that calls it. Any number of threads may use it at once.
inline ThreadPool& calling_thread() {
  static ThreadPool pool{1};
  return pool;
}

/// What a phase works on: the instance itself, or a coarser level of it.
struct Problem {
  const Hypergraph& graph;
  const Rules& rules;

  [[nodiscard]] PartId fixed_part(NodeId node) const { return rules.fixed.empty() ? free_node : rules.fixed[node]; }
  [[nodiscard]] bool is_free(NodeId node) const { return fixed_part(node) == free_node; }
  /// The weight that a part of this load can still take. It is negative if the part is too heavy.
  [[nodiscard]] Weight room(PartId part, Weight load) const { return rules.limits(part).most - load; }
  /// How far a part of this load is outside its limits.
  [[nodiscard]] Weight excess(PartId part, Weight load) const {
    const auto [least, most] = rules.limits(part);
    return std::max({Weight{0}, load - most, least - load});
  }

  /// How many nodes are worth handing to a thread, for work that grows with their pins.
  [[nodiscard]] std::size_t nodes_per_task() const {
    constexpr std::size_t pins_per_task = 16384;
    return 1 + pins_per_task * graph.node_count() / (1 + graph.pin_count());
  }

  /// The sum of the upper limits of some parts in a row.
  [[nodiscard]] double capacity(PartId first, PartId count) const {
    double sum = 0;
    for (PartId part = first; part < first + count; ++part) sum += static_cast<double>(rules.limits(part).most);
    return sum;
  }
  /// The room that the average part has to spare. Some part always has room for a node that weighs no more.
  [[nodiscard]] Weight headroom() const {
    return static_cast<Weight>((capacity(0, rules.parts) - static_cast<double>(graph.total_node_weight())) /
                               rules.parts);
  }
  /// How far the average part is from the nearer of its limits. Single moves of nodes that weigh no more can restore
  /// the balance.
  [[nodiscard]] Weight slack() const {
    Weight above_least = graph.total_node_weight();
    for (PartId part = 0; part < rules.parts; ++part) above_least -= rules.limits(part).least;
    return std::max<Weight>(1, std::min(headroom(), above_least / rules.parts));
  }
};

/// The rules with each part's limits changed to change(limits).
template <class Change>
Rules with_limits(Rules rules, const Change& change) {
  std::vector<WeightLimits> all(rules.parts);
  for (PartId part = 0; part < rules.parts; ++part) all[part] = change(rules.limits(part));
  rules.set_limits(std::move(all));
  return rules;
}

/// The rules for some of the parts, in the order given, with no node fixed.
inline Rules rules_for(const Rules& whole, std::span<const PartId> parts) {
  std::vector<WeightLimits> limits;
  limits.reserve(parts.size());
  for (const PartId part : parts) limits.push_back(whole.limits(part));
  Rules rules{.parts = static_cast<PartId>(limits.size()), .objective = whole.objective};
  rules.set_limits(std::move(limits));
  return rules;
}
/// The same for some parts in a row.
inline Rules rules_for(const Rules& whole, PartId first, PartId count) {
  std::vector<PartId> parts(count);
  std::iota(parts.begin(), parts.end(), first);
  return rules_for(whole, parts);
}

}  // namespace seedjudge::hypergraph
