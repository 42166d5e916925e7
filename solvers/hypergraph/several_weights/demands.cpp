#include "solvers/hypergraph/several_weights/demands.hpp"

#include <array>
#include <bit>

namespace seedjudge::hypergraph {

Demands Demands::of(const Problem& problem) {
  const auto& [graph, rules] = problem;
  Demands demands{.kinds = graph.weight_kinds() + 1};
  for (NodeId node = 0; node < graph.node_count(); ++node) {
    for (WeightKind kind = 0; kind < graph.weight_kinds(); ++kind)
      demands.weights.push_back(static_cast<double>(graph.node_weights_of(kind)[node]));
    demands.weights.push_back(1);
  }
  for (PartId part = 0; part < rules.parts; ++part) {
    for (WeightKind kind = 0; kind < graph.weight_kinds(); ++kind) {
      const auto [least, most] = rules.limits(part, kind);
      demands.limits.push_back({static_cast<double>(least), static_cast<double>(most)});
    }
    demands.limits.push_back({1, static_cast<double>(graph.node_count())});
  }
  return demands;
}

std::vector<double> Demands::loads(std::span<const std::uint32_t> group_of, std::uint32_t groups) const {
  std::vector<double> sums(groups * kinds);
  for (NodeId node = 0; node < group_of.size(); ++node)
    for (std::size_t kind = 0; kind < kinds; ++kind) sums[group_of[node] * kinds + kind] += weights_of(node)[kind];
  return sums;
}

std::vector<double> Demands::totals() const { return loads(Partition(nodes()), 1); }

std::vector<double> Demands::typical_weights() const {
  std::vector<double> means = totals();
  for (std::size_t kind = 0; kind < kinds; ++kind) {
    NodeId weighty = 0;
    for (std::size_t at = kind; at < weights.size(); at += kinds) weighty += weights[at] > 0 ? 1 : 0;
    means[kind] = weighty > 0 ? means[kind] / weighty : 1;
  }
  return means;
}

std::vector<Weight> Demands::blended_weights() const {
  constexpr double resolution = 8;
  const std::vector<double> sums = totals();
  std::vector<Weight> blended(nodes());
  for (NodeId node = 0; node < blended.size(); ++node) {
    double share = 0;
    for (std::size_t kind = 0; kind + 1 < kinds; ++kind) share += weights_of(node)[kind] / std::max(1.0, sums[kind]);
    blended[node] = 1 + static_cast<Weight>(resolution * share * static_cast<double>(blended.size()));
  }
  return blended;
}

Demands Demands::restricted(std::span<const NodeId> nodes, PartId first, PartId count) const {
  const auto kept = std::span{limits}.subspan(first * kinds, count * kinds);
  Demands some{.kinds = kinds, .limits = {kept.begin(), kept.end()}};
  for (const NodeId node : nodes) std::ranges::copy(weights_of(node), std::back_inserter(some.weights));
  return some;
}

Demands Demands::halved(PartId middle) const {
  Demands halves{.kinds = kinds, .weights = weights, .limits = std::vector<Range>(2 * kinds)};
  const std::vector<double> sums = totals();
  const auto bisections = static_cast<double>(std::bit_width(parts() - 1));
  for (std::size_t kind = 0; kind < kinds; ++kind) {
    std::array<Range, 2> sides{};
    for (PartId part = 0; part < parts(); ++part) {
      sides[part < middle ? 0 : 1].least += limits[part * kinds + kind].least;
      sides[part < middle ? 0 : 1].most += limits[part * kinds + kind].most;
    }
    for (const std::size_t side : {0, 1}) {
      const double share = sums[kind] * sides[side].most / std::max(1.0, sides[0].most + sides[1].most);
      const auto limit = [&](double sum) { return share + (sum - share) / bisections; };
      // Any number of nodes will do, if there is one for each part.
      halves.limits[side * kinds + kind] = kind + 1 == kinds ? sides[side]
                                                             : Range{std::min(share, limit(sides[side].least)),
                                                                     std::max(share, limit(sides[side].most))};
    }
  }
  return halves;
}

Demands Demands::loosened(double margin) const {
  Demands looser = *this;
  const std::vector<double> typical = typical_weights();
  for (std::size_t at = 0; at < limits.size(); ++at) {
    looser.limits[at].least -= margin * typical[at % kinds];
    looser.limits[at].most += margin * typical[at % kinds];
  }
  return looser;
}

}  // namespace seedjudge::hypergraph
