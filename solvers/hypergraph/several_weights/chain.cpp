#include "solvers/hypergraph/several_weights/chain.hpp"

#include <bit>
#include <cmath>

#include "solvers/hypergraph/partition_state.hpp"
#include "solvers/hypergraph/several_weights/penalties.hpp"
#include "solvers/hypergraph/statistics.hpp"

namespace seedjudge::hypergraph {
namespace {

/// Close to Laplace's distribution, and free of the maths library, whose results differ between machines.
double two_sided_noise(std::uint64_t bits) {
  constexpr double ln2 = 0.693;
  const double size = ln2 * (std::countl_zero(bits) + static_cast<double>(bits & 0xff) / 256);
  return (bits & 0x100) == 0 ? size : -size;
}

class Chain {
 public:
  Chain(const Problem& problem, const Demands& demands, const Partition& start, Random& random)
      : move_cost_{typical_move_cost(problem.graph)},
        state_{problem, start},
        penalties_{demands, start, move_cost_},
        costs_{problem.rules.parts},
        cheapest_(start.size(), -HUGE_VAL),
        is_inner_(start.size()),
        random_{random} {}

  [[nodiscard]] Attempt attempt() const { return {penalties_.excess(), state_.cost(), state_.partition()}; }

  void anneal(double heat, std::uint32_t sweeps, const Budget& budget) {
    constexpr double coldest = 0.25;
    constexpr double price_decay = 0.93;
    const auto time = budget.remaining();
    for (std::uint32_t done = 0; done < sweeps && !budget.is_spent(); ++done) {
      double left = 1 - static_cast<double>(done) / sweeps;
      if (time) left = std::min(left, budget.remaining().value_or(*time) / *time);
      // Inner nodes seldom move, and most nodes are inner ones.
      sweep(move_cost_ * heat * (coldest + (1 - coldest) * left), /*with_inner=*/done % 4 == 0);
      penalties_.reprice(price_decay, random_);
    }
  }

  /// Goes on until the parts have been within their limits a few times, and returns the best that it saw.
  Attempt repair(std::uint32_t sweeps) {
    constexpr double frozen = 0.05;
    constexpr std::uint32_t enough = 3;
    Attempt best = attempt();
    std::uint32_t valid = 0;
    for (std::uint32_t done = 0; done < sweeps && valid < enough; ++done) {
      sweep(move_cost_ * frozen, /*with_inner=*/true);
      const double excess = penalties_.excess();
      if (std::pair{excess, state_.cost()} < std::pair{best.excess, best.cost}) best = attempt();
      valid += excess == 0 ? 1 : 0;
      penalties_.reprice(1, random_);
    }
    return best;
  }

 private:
  void sweep(double temperature, bool with_inner) {
    const auto nodes = static_cast<NodeId>(cheapest_.size());
    const NodeId first = random_.below(nodes);
    for (const auto& [begin, end] : {std::pair<NodeId, NodeId>{first, nodes}, {0, first}})
      for (NodeId node = begin; node < end; ++node)
        if (with_inner || is_inner_[node] == 0) visit(node, temperature);
  }

  /// A node may move to a part that its edges lead to. To ease a penalty it may also jump to a part chosen by chance,
  /// since the weight that one part lacks may lie nowhere near it.
  void visit(NodeId node, double temperature) {
    const PartId home = state_.part_of(node);
    const auto starved = penalties_.starved();
    const bool is_strained = penalties_.is_strained(home);
    if ((is_inner_[node] != 0 && !is_strained && starved.empty()) || !state_.problem().is_free(node)) return;

    const double allowed = is_inner_[node] != 0 ? 0 : temperature * two_sided_noise(random_.next());
    const double relief = is_strained ? std::min(0.0, penalties_.for_leaving(node, home)) : 0;
    const bool feeds = !starved.empty() && (!is_strained || random_.below(2) == 0);
    PartId far = feeds ? starved[random_.below(starved.size())] : home;
    const double pull = feeds ? std::min(0.0, penalties_.for_joining(node, far)) : 0;
    if (cheapest_[node] + relief + pull >= allowed) return;
    if (!feeds && is_strained) far = random_.below(state_.problem().rules.parts);

    if (const PartId to = best_part(node, far, allowed); to != home) move(node, to);
  }

  /// The node's own part, unless a move costs less than is allowed.
  PartId best_part(NodeId node, PartId far, double allowed) {
    const PartId home = state_.part_of(node);
    costs_.evaluate(state_, node);
    const auto neighbours = costs_.neighbours();
    const double leaving = penalties_.for_leaving(node, home);
    PartId best = home;
    const auto consider = [&](PartId part, double bar) {
      double change = static_cast<double>(costs_.to(part)) + leaving;
      if (change >= bar && !penalties_.is_strained(part)) return;
      change += penalties_.for_joining(node, part);
      if (change >= bar) return;
      allowed = change;
      best = part;
    };
    Weight cheapest = costs_.to(home);
    for (const PartId part : neighbours) {
      cheapest = std::min(cheapest, costs_.to(part));
      consider(part, allowed);
    }
    if (far != home) consider(far, std::min(0.0, allowed));
    cheapest_[node] = static_cast<double>(cheapest);
    is_inner_[node] = neighbours.empty() ? 1 : 0;
    return best;
  }

  void move(NodeId node, PartId to) {
    constexpr std::size_t largest_followed = 1000;
    const Hypergraph& graph = state_.problem().graph;
    const bool counts_cut = state_.problem().rules.objective == Objective::cut;
    penalties_.move(node, state_.part_of(node), to);
    state_.move(node, to, [&](EdgeId edge, std::uint32_t left, std::uint32_t joined) {
      const int easings = (left == 1 || (left == 0 && counts_cut) ? 1 : 0) + (joined == 1 ? 1 : 0);
      if (easings == 0 || graph.pins[edge].size() > largest_followed) return;
      for (const NodeId pin : graph.pins[edge]) {
        cheapest_[pin] -= static_cast<double>(easings * graph.edge_weights[edge]);
        is_inner_[pin] = 0;
      }
    });
    cheapest_[node] = -HUGE_VAL;
    is_inner_[node] = 0;
  }

  double move_cost_;
  PartitionState state_;
  Penalties penalties_;
  MoveCosts costs_;
  /// Per node, no more than its cheapest move costs, giant edges aside. It spares most nodes a closer look.
  std::vector<double> cheapest_;
  std::vector<std::uint8_t> is_inner_;  ///< Per node, whether its edges lead to no other part.
  Random& random_;
};

}  // namespace

Attempt run_chain(const Problem& problem, const Demands& demands, const Partition& start, const ChainPlan& plan,
                  Random& random, const Budget& budget) {
  Chain chain{problem, demands, start, random};
  Attempt given = chain.attempt();
  chain.anneal(plan.heat, plan.sweeps, budget);
  Attempt found = chain.repair(plan.repairs);
  // Heat can do more harm than good, above all where edges are large.
  if (found.cost > given.cost && plan.sweeps > 0 && !budget.is_spent())
    found = std::min(found, Chain{problem, demands, start, random}.repair(plan.repairs));
  return std::move(given < found ? given : found);
}

}  // namespace seedjudge::hypergraph
