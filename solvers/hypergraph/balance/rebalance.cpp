#include "solvers/hypergraph/balance/rebalance.hpp"

#include <set>
#include <tuple>

#include "common/error.hpp"
#include "common/text.hpp"
#include "solvers/hypergraph/balance/packing.hpp"

namespace seedjudge::hypergraph {
namespace {

/// Moves single nodes, cheapest first, for as long as that brings parts closer to their limits.
class CheapestMoves {
 public:
  CheapestMoves(PartitionState& state, ThreadPool& threads)
      : state_{state}, threads_{threads}, problem_{state.problem()}, costs_{problem_.rules.parts} {
    for (PartId part = 0; part < problem_.rules.parts; ++part) enlist(part);
  }

  void run() {
    for (bool moved = true; moved && !is_done();) moved = pass();
  }

 private:
  /// Empty parts first, then those furthest below their lower limits.
  using Need = std::tuple<bool, Weight, PartId>;
  /// The parts with the most room first.
  using Fill = std::pair<Weight, PartId>;

  [[nodiscard]] Weight lack(PartId part) const { return problem_.rules.limits(part).least - state_.load(part); }
  [[nodiscard]] Need need_of(PartId part) const { return {state_.members(part) > 0, -lack(part), part}; }
  [[nodiscard]] Fill fill_of(PartId part) const { return {-problem_.room(part, state_.load(part)), part}; }
  void enlist(PartId part) {
    by_need_.insert(need_of(part));
    by_fill_.insert(fill_of(part));
  }
  void strike(PartId part) {
    by_need_.erase(need_of(part));
    by_fill_.erase(fill_of(part));
  }
  [[nodiscard]] bool is_wanting(PartId part) const { return state_.members(part) == 0 || lack(part) > 0; }
  [[nodiscard]] bool is_overfull(PartId part) const { return problem_.room(part, state_.load(part)) < 0; }

  [[nodiscard]] bool is_done() const {
    return !is_wanting(std::get<PartId>(*by_need_.begin())) && !is_overfull(by_fill_.rbegin()->second);
  }

  [[nodiscard]] bool helps(PartId from, PartId to, Weight weight) const {
    if (from == to || weight > problem_.room(to, state_.load(to))) return false;
    return state_.members(to) == 0 || (weight > 0 && (is_overfull(from) || is_wanting(to)));
  }

  std::optional<Move> best_move(NodeId node, MoveCosts& costs) const {
    const PartId from = state_.part_of(node);
    const Weight weight = problem_.graph.node_weights[node];
    PartId best = std::get<PartId>(*by_need_.begin());
    if (!helps(from, best, weight)) best = by_fill_.begin()->second;
    if (!state_.may_leave(node) || !helps(from, best, weight)) return std::nullopt;
    costs.evaluate(state_, node);
    for (const PartId part : costs.neighbours())
      if (costs.to(part) < costs.to(best) && helps(from, part, weight)) best = part;
    // An empty part needs one node of any weight.
    const Weight useful = state_.members(best) == 0 ? 1 : std::min(weight, shortfall(from, best));
    return Move{static_cast<double>(costs.to(best)) / static_cast<double>(useful), node, best};
  }

  [[nodiscard]] Weight shortfall(PartId from, PartId to) const {
    return problem_.excess(from, state_.load(from)) + problem_.excess(to, state_.load(to));
  }

  void apply(const Move& move) {
    const PartId from = state_.part_of(move.node);
    strike(from);
    strike(move.to);
    state_.move(move.node, move.to, [&](EdgeId edge, std::uint32_t left, std::uint32_t joined) {
      const auto pins = problem_.graph.pins[edge];
      if (pins.size() > most_followed || (left != 1 && joined != 1)) return;
      for (const NodeId pin : pins)
        if (problem_.graph.incident[pin].size() <= most_followed) cheapened_.push_back(pin);
    });
    enlist(from);
    enlist(move.to);
  }

  bool pass() {
    auto queue =
        survey_moves(problem_, threads_, [this](NodeId node, MoveCosts& costs) { return best_move(node, costs); });
    const bool any = !queue.empty();
    while (!queue.empty() && !is_done()) {
      const Move promised = queue.top();
      queue.pop();
      const auto move = best_move(promised.node, costs_);
      if (!move) continue;
      if (move->cost_per_weight > promised.cost_per_weight) {
        queue.push(*move);
        continue;
      }
      apply(*move);
      for (const NodeId node : cheapened_)
        if (const auto next = best_move(node, costs_)) queue.push(*next);
      cheapened_.clear();
    }
    return any;
  }

  /// After a move, its neighbours are looked at again, except through large edges and except for hubs.
  static constexpr std::size_t most_followed = 32;

  PartitionState& state_;
  ThreadPool& threads_;
  Problem problem_;
  MoveCosts costs_;
  std::set<Need> by_need_;
  std::set<Fill> by_fill_;
  std::vector<NodeId> cheapened_;
};

}  // namespace

bool rebalance_by_moves(PartitionState& state, ThreadPool& threads) {
  if (!state.is_valid()) CheapestMoves{state, threads}.run();
  return state.is_valid();
}

bool rebalance(PartitionState& state, Random& random, ThreadPool& threads) {
  const auto by_moves = [&] { return rebalance_by_moves(state, threads); };
  const auto by_moves_from = [&](const Partition& packed) {
    for (NodeId node = 0; node < packed.size(); ++node)
      if (packed[node] != state.part_of(node)) state.move(node, packed[node]);
    return by_moves();
  };
  // Each remedy keeps less of the partition than the one before.
  const Problem& problem = state.problem();
  return by_moves() || by_moves_from(spread_heavy_nodes(problem, state.partition())) ||
         by_moves_from(exchange_nodes(problem, state.partition(), random)) ||
         by_moves_from(exchange_nodes(problem, pack_heaviest_first(problem, Fit::loosest), random)) ||
         by_moves_from(exchange_nodes(problem, pack_heaviest_first(problem, Fit::tightest), random));
}

void fail_to_pack(const Rules& rules) {
  const std::string limits = rules.part_limits.empty()
                                 ? concat("of weight ", rules.min_part_weight, " to ", rules.max_part_weight)
                                 : "within their limits";
  throw SolverError{ErrorCode::no_solution_found,
                    concat("no packing was found that puts the nodes into ", rules.parts, " parts ", limits,
                           "; there may be none, so try a looser balance")};
}

}  // namespace seedjudge::hypergraph
