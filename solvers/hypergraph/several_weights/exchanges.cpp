#include "solvers/hypergraph/several_weights/exchanges.hpp"

#include <array>
#include <bit>

namespace seedjudge::hypergraph {
namespace {

class Exchanges {
 public:
  Exchanges(const Problem& problem, const Demands& demands, const Partition& partition, Random& random)
      : demands_{demands},
        typical_{demands.typical_weights()},
        loads_{demands.loads(partition, demands.parts())},
        flow_(demands.kinds),
        members_(demands.parts()),
        waiting_(demands.parts()),
        excess_(demands.parts()) {
    for (NodeId node = 0; node < partition.size(); ++node)
      if (problem.is_free(node)) waiting_[partition[node]].push_back(node);
    for (std::vector<NodeId>& nodes : waiting_) random.shuffle(std::span{nodes});
    for (PartId part = 0; part < demands.parts(); ++part) note_excess(part, excess_with(part, 0));
  }

  [[nodiscard]] bool is_done() const { return missing_.empty(); }

  /// Lets more nodes of each part be exchanged.
  void admit(std::size_t count) {
    for (PartId part = 0; part < members_.size(); ++part) {
      const auto admitted = std::span{waiting_[part]}.last(std::min(count, waiting_[part].size()));
      members_[part].insert(members_[part].end(), admitted.begin(), admitted.end());
      waiting_[part].resize(waiting_[part].size() - admitted.size());
    }
  }

  /// Makes a random exchange unless it adds too much excess, which the temperature measures in typical nodes.
  void step(double temperature, Random& random) {
    const std::uint32_t entry = random.below(missing_.size());
    const PartId first = missing_[entry];
    if (excess_[first] == 0) {
      missing_[entry] = missing_.back();
      missing_.pop_back();
      return;
    }
    const std::array<PartId, 2> pair{first, (first + 1 + random.below(members_.size() - 1)) % demands_.parts()};
    std::ranges::fill(flow_, 0);
    const std::array<std::size_t, 2> counts{offer(pair[0], -1, random), offer(pair[1], 1, random)};
    const std::array<double, 2> after{excess_with(pair[0], 1), excess_with(pair[1], -1)};
    const double change = after[0] + after[1] - excess_[pair[0]] - excess_[pair[1]];
    // Without heat, an exchange must gain more than rounding could.
    constexpr double rounding = 1e-12;
    const bool is_solved = after[0] + after[1] == 0;
    if (!is_solved && change + rounding > temperature * std::countl_zero(random.next())) return;
    if (std::ranges::all_of(flow_, [](double flow) { return flow == 0; })) return;

    for (std::size_t kind = 0; kind < demands_.kinds; ++kind) {
      loads_[pair[0] * demands_.kinds + kind] += flow_[kind];
      loads_[pair[1] * demands_.kinds + kind] -= flow_[kind];
    }
    std::array<std::array<NodeId, most_offered>, 2> offered{};
    for (const std::size_t side : {0, 1}) {
      std::vector<NodeId>& members = members_[pair[side]];
      std::ranges::copy(std::span{members}.last(counts[side]), offered[side].begin());
      members.resize(members.size() - counts[side]);
    }
    for (const std::size_t side : {0, 1}) {
      std::ranges::copy(std::span{offered[1 - side]}.first(counts[1 - side]), std::back_inserter(members_[pair[side]]));
      note_excess(pair[side], after[side]);
    }
  }

  void write_to(Partition& partition) const {
    for (PartId part = 0; part < members_.size(); ++part)
      for (const NodeId node : members_[part]) partition[node] = part;
  }

 private:
  static constexpr std::uint32_t most_offered = 2;

  /// Brings some random members to the end of the part's list, and adds their weights to the flow.
  std::size_t offer(PartId part, double sign, Random& random) {
    std::vector<NodeId>& members = members_[part];
    const std::size_t count = std::min<std::size_t>(members.size(), random.below(most_offered + 1));
    for (std::size_t left = members.size(); left > members.size() - count; --left) {
      std::swap(members[left - 1], members[random.below(left)]);
      const auto weights = demands_.weights_of(members[left - 1]);
      for (std::size_t kind = 0; kind < weights.size(); ++kind) flow_[kind] += sign * weights[kind];
    }
    return count;
  }

  [[nodiscard]] double excess_with(PartId part, double flows) const {
    double sum = 0;
    for (std::size_t kind = 0, at = part * demands_.kinds; kind < demands_.kinds; ++kind, ++at)
      sum += demands_.limits[at].excess(loads_[at] + flows * flow_[kind]) / typical_[kind];
    return sum;
  }

  void note_excess(PartId part, double excess) {
    if (excess_[part] == 0 && excess > 0) missing_.push_back(part);
    excess_[part] = excess;
  }

  const Demands& demands_;
  std::vector<double> typical_;
  std::vector<double> loads_;
  std::vector<double> flow_;                  ///< Per kind, what the first part of the pair would gain.
  std::vector<std::vector<NodeId>> members_;  ///< Per part, the nodes that may be exchanged.
  std::vector<std::vector<NodeId>> waiting_;  ///< Its other free nodes.
  std::vector<double> excess_;
  std::vector<PartId> missing_;  ///< Holds every part that has excess, and some that had.
};

}  // namespace

std::optional<Partition> pack_by_exchanges(const Problem& problem, const Demands& demands, Partition partition,
                                           Random& random) {
  // These repeat. The search starts cold, as heat scatters the nodes.
  constexpr std::array temperatures{0.0,  0.0,  0.02,  0.0, 0.05, 0.02, 0.0, 0.2, 0.1,
                                    0.05, 0.02, 0.005, 0.0, 1.0,  0.4,  0.2, 0.1, 0.05};
  const std::size_t steps_per_stage = std::size_t{1024} * demands.parts();
  const std::size_t most_steps = demands.parts() > 1 ? (std::size_t{1} << 26) / (4 + demands.kinds) : 0;
  Exchanges exchanges{problem, demands, partition, random};
  // Nearly every node that takes part ends up astray, so they are let in slowly.
  exchanges.admit(8);
  for (std::size_t stage = 0; stage * steps_per_stage < most_steps && !exchanges.is_done(); ++stage) {
    exchanges.admit(1 + stage / 4);
    for (std::size_t step = 0; step < steps_per_stage && !exchanges.is_done(); ++step)
      exchanges.step(temperatures[stage % temperatures.size()], random);
  }
  if (!exchanges.is_done()) return std::nullopt;
  exchanges.write_to(partition);
  return partition;
}

}  // namespace seedjudge::hypergraph
