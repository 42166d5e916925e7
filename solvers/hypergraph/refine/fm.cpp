#include "solvers/hypergraph/refine/fm.hpp"

#include <cmath>
#include <utility>

#include "solvers/hypergraph/statistics.hpp"

namespace seedjudge::hypergraph {
namespace {

/// Per node and part, the weight of the node's edges that would cost it nothing there. A move gains the difference
/// between two of these. A node's ties are worked out when first asked for, and kept up to date from then on.
/// They only guide the search, so they may be rounded, and giant edges may leave them out of date.
class GainCache {
 public:
  explicit GainCache(PartitionState& state)
      : state_{state},
        graph_{state.problem().graph},
        parts_{state.problem().rules.parts},
        starts_(graph_.node_count(), unknown) {}

  /// Valid until the next call.
  std::span<const float> ties(NodeId node) {
    if (starts_[node] == unknown) add_node(node);
    work_ += 1 + parts_ / 8;
    return {ties_.data() + starts_[node], parts_};
  }

  /// Calls on_gain(pin) for the nodes that have some better move than before.
  template <class OnGain>
  void move(NodeId node, PartId to, const OnGain& on_gain) {
    const PartId from = state_.part_of(node);
    state_.move(node, to, [&](EdgeId edge, std::uint32_t left, std::uint32_t joined) {
      ++work_;
      const std::uint32_t needed = pins_needed(edge);
      const bool loses = left == needed || left + 1 == needed;
      const bool wins = joined == needed || joined == needed + 1;
      if ((!loses && !wins) || graph_.pins[edge].size() > largest_followed) return;
      work_ += graph_.pins[edge].size();
      const auto weight = static_cast<float>(graph_.edge_weights[edge]);
      for (const NodeId pin : graph_.pins[edge]) {
        const PartId home = state_.part_of(pin);
        const bool untied = loses && (home == from) == (left == needed);
        const bool tied = wins && (home == to) != (joined == needed);
        if (pin == node || (!untied && !tied)) continue;
        if (starts_[pin] != unknown) {
          ties_[starts_[pin] + from] -= untied ? weight : 0;
          ties_[starts_[pin] + to] += tied ? weight : 0;
        }
        if ((untied && home == from) || (tied && home != to)) on_gain(pin);
      }
    });
  }

  [[nodiscard]] std::size_t work() const { return work_; }

 private:
  static constexpr std::size_t unknown = SIZE_MAX;
  static constexpr std::size_t largest_followed = 2000;

  /// How many other pins a part must hold for the edge to cost a node nothing there.
  [[nodiscard]] std::uint32_t pins_needed(EdgeId edge) const {
    return state_.problem().rules.objective == Objective::km1 ? 1
                                                              : std::max<std::size_t>(2, graph_.pins[edge].size()) - 1;
  }

  void add_node(NodeId node) {
    starts_[node] = ties_.size();
    ties_.resize(ties_.size() + parts_);
    const PartId home = state_.part_of(node);
    for (const EdgeId edge : graph_.incident[node]) {
      const auto weight = static_cast<float>(graph_.edge_weights[edge]);
      const std::uint32_t needed = pins_needed(edge);
      for (const auto [part, pins] : state_.shares(edge))
        ties_[starts_[node] + part] += pins >= needed + (part == home ? 1 : 0) ? weight : 0;
    }
    work_ += graph_.incident[node].size();
  }

  PartitionState& state_;
  const Hypergraph& graph_;
  PartId parts_;
  std::vector<std::size_t> starts_;
  std::vector<float> ties_;
  std::size_t work_ = 0;
};

class Searches {
 public:
  Searches(PartitionState& state, double depth)
      : state_{state}, gains_{state}, depth_{depth}, marks_(state.partition().size()) {}

  /// Searches from each seed in turn, and from the nodes that a successful search leaves in its queue.
  void run(std::vector<NodeId> seeds, std::size_t most_work, const Budget& budget) {
    for (std::size_t next = 0; next < seeds.size() && gains_.work() < most_work; ++next) {
      constexpr std::size_t seeds_per_look = 16;
      if (next % seeds_per_look == 0 && budget.is_spent()) return;
      if (marks_[seeds[next]].failures > 0 || !search_from(seeds[next])) continue;
      for (const Offer& offer : heap_) {
        marks_[offer.node].failures = 0;
        seeds.push_back(offer.node);
      }
    }
  }

 private:
  struct Offer {
    float gain;
    std::uint32_t order;  ///< Of equal gains the latest goes first, which keeps a search working on one spot.
    NodeId node;
    PartId to;
    bool operator<(const Offer& other) const { return std::pair{gain, order} < std::pair{other.gain, other.order}; }
  };
  struct Marks {
    std::uint32_t moved_in = 0;  ///< The last search that moved the node.
    std::uint32_t failures = 0;  ///< How often its move was taken back.
    bool is_listed = false;
  };

  /// The best move into a part that has room and that the node has some tie to.
  std::optional<Offer> best_move(NodeId node) {
    if (marks_[node].moved_in == searches_ || marks_[node].failures >= most_failures || !state_.may_leave(node))
      return std::nullopt;
    const PartId home = state_.part_of(node);
    const auto ties = gains_.ties(node);
    PartId best = home;
    float strongest = 0;
    for (PartId part = 0; part < ties.size(); ++part) {
      if (ties[part] <= 0 || ties[part] < strongest || part == home || !state_.fits(node, part)) continue;
      if (ties[part] == strongest && state_.load(part) >= state_.load(best)) continue;
      strongest = ties[part];
      best = part;
    }
    if (best == home || strongest - ties[home] < -depth_) return std::nullopt;
    return Offer{strongest - ties[home], ++offers_, node, best};
  }

  void offer(const std::optional<Offer>& move) {
    if (!move) return;
    heap_.push_back(*move);
    std::push_heap(heap_.begin(), heap_.end());
  }

  void make(const Offer& move) {
    marks_[move.node].moved_in = searches_;
    since_best_.emplace_back(move.node, state_.part_of(move.node));
    gains_.move(move.node, move.to, [this](NodeId pin) {
      if (!std::exchange(marks_[pin].is_listed, true)) listed_.push_back(pin);
    });
    for (const NodeId node : listed_) {
      marks_[node].is_listed = false;
      offer(best_move(node));
    }
    listed_.clear();
  }

  /// Returns whether the cost fell.
  bool search_from(NodeId seed) {
    ++searches_;
    heap_.clear();
    offer(best_move(seed));
    const Weight start = state_.cost();
    Weight least = start;
    while (!heap_.empty() && since_best_.size() < patience) {
      std::pop_heap(heap_.begin(), heap_.end());
      const Offer promised = heap_.back();
      heap_.pop_back();
      const auto move = best_move(promised.node);
      if (!move || move->gain < promised.gain) {
        offer(move);
        continue;
      }
      if (static_cast<double>(state_.cost() - least) - move->gain > depth_) break;
      make(*move);
      if (state_.cost() <= least) {
        least = state_.cost();
        since_best_.clear();
      }
    }
    for (; !since_best_.empty(); since_best_.pop_back()) {
      const auto [node, home] = since_best_.back();
      gains_.move(node, home, [](NodeId) {});
      ++marks_[node].failures;
    }
    return least < start;
  }

  static constexpr std::size_t patience = 50;
  static constexpr std::uint32_t most_failures = 3;

  PartitionState& state_;
  GainCache gains_;
  double depth_;  ///< How far a search may climb above its best moment.
  std::vector<Marks> marks_;
  std::vector<Offer> heap_;
  std::vector<std::pair<NodeId, PartId>> since_best_;  ///< Each move's node, and where it came from.
  std::vector<NodeId> listed_;
  std::uint32_t searches_ = 0;
  std::uint32_t offers_ = 0;
};

}  // namespace

void Fm::improve(PartitionState& state, Random random, const Budget& budget) const {
  const Problem& problem = state.problem();
  const double depth = 4 * typical_move_cost(problem.graph);
  const double seed_depth = depth / 2;
  const std::uint64_t key = random.next();
  // The cheapest moves come first, and equals in random order.
  auto moves = survey_moves(problem, threads(), [&](NodeId node, MoveCosts& costs) -> std::optional<Move> {
    costs.evaluate(state, node);
    double least = HUGE_VAL;
    for (const PartId part : costs.neighbours())
      if (state.fits(node, part)) least = std::min(least, static_cast<double>(costs.to(part)));
    if (least > seed_depth) return std::nullopt;
    return Move{least + static_cast<double>(mix64(key + node) >> 32) * 0x1p-32, node, 0};
  });
  std::vector<NodeId> seeds;
  for (; !moves.empty(); moves.pop()) seeds.push_back(moves.top().node);
  const auto most_work = static_cast<std::size_t>(effort_ * static_cast<double>(problem.graph.pin_count()));
  Searches{state, depth}.run(std::move(seeds), most_work, budget);
}

}  // namespace seedjudge::hypergraph
