#include "solvers/hypergraph/refine/in_groups.hpp"

#include <map>
#include <numeric>
#include <queue>

#include "common/system/compiler.hpp"
#include "solvers/hypergraph/part_groups.hpp"
#include "solvers/hypergraph/partition_state.hpp"

namespace seedjudge::hypergraph {
namespace {

/// Which parts border on which, and how much still stands to be gained between them.
class Borders {
 public:
  explicit Borders(const PartitionState& state) : borders_(state.problem().rules.parts) {
    const Hypergraph& graph = state.problem().graph;
    for (EdgeId edge = 0; edge < graph.edge_count(); ++edge) {
      const auto shares = state.shares(edge);
      const double weight = static_cast<double>(graph.edge_weights[edge]) / static_cast<double>(shares.size());
      for (std::size_t i = 1; i < shares.size(); ++i) {
        borders_[shares[i].part][shares[i - 1].part] += weight;
        borders_[shares[i - 1].part][shares[i].part] += weight;
      }
    }
  }

  /// Grows groups of equal size along the heaviest borders, which then count for less the next time.
  std::vector<std::vector<PartId>> regroup(PartId group_size, Random& random) {
    const auto parts = static_cast<PartId>(borders_.size());
    std::vector<PartId> starts(parts);
    std::iota(starts.begin(), starts.end(), 0);
    random.shuffle(std::span{starts});
    std::vector<std::vector<PartId>> groups(divide_up(parts, group_size));
    const std::size_t no_group = groups.size();
    std::vector<std::size_t> group_of(parts, no_group);
    for (std::size_t index = 0; index < groups.size(); ++index) {
      std::vector<PartId>& group = groups[index];
      std::map<PartId, double> pull;
      std::priority_queue<std::pair<double, PartId>> nearest;
      while (group.size() < (parts + index) / groups.size()) {
        if (nearest.empty()) {
          nearest.emplace(0, starts.back());
          starts.pop_back();
        }
        const PartId part = nearest.top().second;
        nearest.pop();
        if (group_of[part] != no_group) continue;
        group_of[part] = index;
        group.push_back(part);
        for (const auto& [other, weight] : borders_[part]) nearest.emplace(pull[other] += weight, other);
      }
    }
    fade_within_groups(group_of);
    return groups;
  }

 private:
  void fade_within_groups(const std::vector<std::size_t>& group_of) {
    constexpr double fading = 0.125;
    for (PartId part = 0; part < borders_.size(); ++part)
      for (auto& [other, weight] : borders_[part]) weight *= group_of[other] == group_of[part] ? fading : 1;
  }

  std::vector<std::map<PartId, double>> borders_;
};

}  // namespace

Population InGroups::refine(const Problem& problem, Population population, std::uint64_t seed, Budget budget) const {
  Candidate candidate = std::move(population.at(0));
  candidate.prices.resize(problem.rules.parts);
  Borders borders{PartitionState{problem, candidate.parts}};
  Random random{seed};
  for (std::uint32_t left = regroupings_; left > 0 && !budget.is_spent(); --left) {
    const std::vector<PartGroup> groups = PartGroup::cut_out(problem, candidate, borders.regroup(group_size_, random));
    const std::uint64_t first_seed = random.next();
    budget.take(1.0 / left).share(context_, groups.size(), [&](std::size_t index, const Budget& share) {
      const PartGroup& group = groups[index];
      if (group.start().parts.empty() || share.is_spent()) return;
      group.put_back(inner_->refine(group.problem(), {group.start()}, mix64(first_seed + index), share)[0], candidate);
    });
  }
  candidate.is_exact = false;
  return {std::move(candidate)};
}

}  // namespace seedjudge::hypergraph
