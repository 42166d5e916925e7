#include "solvers/hypergraph/balance/packing_search.hpp"

#include "common/error.hpp"
#include "common/random.hpp"
#include "common/text.hpp"

namespace seedjudge::hypergraph {
namespace {

/// Places the free nodes in turn, heaviest first, and backtracks. It must succeed for the first `horizon_` of them
/// before it tries to add others, so a conflict among a few heavy nodes is found however many light ones there are.
class PackingSearch {
 public:
  explicit PackingSearch(const Problem& problem)
      : problem_{problem},
        kinds_{problem.graph.weight_kinds()},
        partition_(problem.graph.node_count()),
        loads_(std::size_t{problem.rules.parts} * kinds_),
        members_(problem.rules.parts) {
    const Hypergraph& graph = problem.graph;
    for (WeightKind kind = 0; kind < kinds_; ++kind) unplaced_weights_.push_back(graph.total_node_weight(kind));
    unplaced_nodes_ = graph.node_count();
    // With several kinds, a node is as heavy as its largest share of a total.
    std::vector<std::pair<double, NodeId>> by_weight;
    for (NodeId node = 0; node < graph.node_count(); ++node) {
      double share = 0;
      for (WeightKind kind = 0; kind < kinds_; ++kind)
        share =
            std::max(share, static_cast<double>(weight(node, kind)) / static_cast<double>(1 + unplaced_weights_[kind]));
      if (problem.is_free(node)) by_weight.emplace_back(-share, node);
    }
    const auto last = by_weight.begin() + std::min(std::ssize(by_weight), most_nodes);
    std::ranges::partial_sort(by_weight, last);
    for (const auto& [share, node] : std::span{by_weight.begin(), last}) order_.push_back(node);
    for (NodeId node = 0; node < graph.node_count(); ++node)
      if (!problem.is_free(node)) place(node, problem.fixed_part(node), 1);
  }

  std::optional<Partition> run() && {
    while (work_ < most_work) {
      summarise_horizon();
      const std::size_t horizon = horizon_;
      if (descend(0)) return unplaced_nodes_ == 0 ? std::optional{std::move(partition_)} : std::nullopt;
      if (horizon_ == horizon && work_ < most_work) report_conflict();
    }
    return std::nullopt;
  }

 private:
  static constexpr std::ptrdiff_t most_nodes = 4096;
  static constexpr std::size_t most_work = 1 << 25;

  /// Of the nodes from some depth up to the horizon, in one kind.
  struct Rest {
    Weight total = 0;
    Weight lightest = INT64_MAX;
  };

  [[nodiscard]] Weight weight(NodeId node, WeightKind kind) const { return problem_.graph.node_weights_of(kind)[node]; }
  [[nodiscard]] Weight load(PartId part, WeightKind kind) const { return loads_[part * kinds_ + kind]; }
  [[nodiscard]] Weight room(PartId part, WeightKind kind) const {
    return problem_.rules.limits(part, kind).most - load(part, kind);
  }
  [[nodiscard]] Weight lack(PartId part, WeightKind kind) const {
    return std::max<Weight>(0, problem_.rules.limits(part, kind).least - load(part, kind));
  }

  /// A `sign` of -1 takes the node out again.
  void place(NodeId node, PartId part, int sign) {
    partition_[node] = part;
    members_[part] += sign;
    unplaced_nodes_ -= sign;
    for (WeightKind kind = 0; kind < kinds_; ++kind) {
      loads_[part * kinds_ + kind] += sign * weight(node, kind);
      unplaced_weights_[kind] -= sign * weight(node, kind);
    }
  }

  void summarise_horizon() {
    rests_.assign((horizon_ + 1) * kinds_, {});
    for (std::size_t at = horizon_ * kinds_; at-- > 0;) {
      const Weight own = weight(order_[at / kinds_], at % kinds_);
      rests_[at] = {rests_[at + kinds_].total + own, std::min(rests_[at + kinds_].lightest, own)};
    }
    work_ += rests_.size();
  }

  [[nodiscard]] bool fits(NodeId node, PartId part) const {
    for (WeightKind kind = 0; kind < kinds_; ++kind)
      if (weight(node, kind) > room(part, kind)) return false;
    return true;
  }

  /// Whether enough nodes are left for the parts that are empty or too light.
  [[nodiscard]] bool can_fill_parts() const {
    std::int64_t wanting = 0;
    for (PartId part = 0; part < members_.size(); ++part) {
      bool wants = members_[part] == 0;
      for (WeightKind kind = 0; kind < kinds_; ++kind) wants = wants || lack(part, kind) > 0;
      wanting += wants ? 1 : 0;
    }
    for (WeightKind kind = 0; kind < kinds_; ++kind) {
      Weight spare = unplaced_weights_[kind];
      for (PartId part = 0; part < members_.size() && spare >= 0; ++part) spare -= lack(part, kind);
      if (spare < 0) return false;
    }
    return wanting <= unplaced_nodes_;
  }

  /// Whether the parts have room for the rest of the horizon. Room that its lightest node cannot use does not count.
  [[nodiscard]] bool has_room_for_rest(std::size_t depth) const {
    for (WeightKind kind = 0; kind < kinds_; ++kind) {
      auto [total, lightest] = rests_[depth * kinds_ + kind];
      if (lightest == 0) continue;
      auto nodes = static_cast<Weight>(horizon_ - depth);
      for (PartId part = 0; part < members_.size(); ++part) {
        if (room(part, kind) < lightest) continue;
        total = std::max<Weight>(0, total - room(part, kind));
        nodes = std::max<Weight>(0, nodes - room(part, kind) / lightest);
      }
      if (total > 0 || nodes > 0) return false;
    }
    return true;
  }

  /// A 64-bit hash of all that matters to the rest of the search. It does not depend on the order of the parts.
  [[nodiscard]] std::uint64_t state_hash(std::size_t depth) const {
    std::uint64_t sum = mix64(~depth);
    for (PartId part = 0; part < members_.size(); ++part) {
      std::uint64_t hash = members_[part] == 0 ? 1 : 0;
      for (WeightKind kind = 0; kind < kinds_; ++kind) hash = mix64(mix64(hash) + room(part, kind)) + lack(part, kind);
      sum += mix64(hash);
    }
    return sum;
  }

  /// Whether the nodes from `depth` on can be placed. Past the horizon it does not backtrack: a dead end there moves
  /// the horizon, and ends this descent.
  bool descend(std::size_t depth) {
    if (depth == order_.size()) return true;
    const std::size_t horizon = horizon_;
    const std::uint64_t hash = state_hash(depth);
    std::uint64_t& dead_end = dead_ends_[hash % dead_ends_.size()];
    if (depth < horizon && (dead_end == hash || !has_room_for_rest(depth))) return false;
    const NodeId node = order_[depth];
    for (PartId part = 0; part < members_.size() && ++work_ < most_work; ++part) {
      if (!fits(node, part)) continue;
      work_ += loads_.size();
      place(node, part, 1);
      if (can_fill_parts() && descend(depth + 1)) return true;
      place(node, part, -1);
      if (horizon_ != horizon) return false;
    }
    if (depth < horizon)
      dead_end = hash;
    else
      horizon_ = depth + 1;
    return false;
  }

  /// Names a limit that the nodes of the horizon miss when each goes to the part that it overfills least.
  [[noreturn]] void report_conflict() {
    for (const NodeId node : std::span{order_}.first(horizon_)) {
      const auto fullness = [&](PartId part) {
        Weight worst = INT64_MIN;
        for (WeightKind kind = 0; kind < kinds_; ++kind) worst = std::max(worst, weight(node, kind) - room(part, kind));
        return worst;
      };
      PartId best = 0;
      for (PartId part = 1; part < members_.size(); ++part)
        if (fullness(part) < fullness(best)) best = part;
      place(node, best, 1);
    }
    const std::string nodes = unplaced_nodes_ == 0 ? "the nodes" : concat("the ", horizon_, " heaviest free nodes");
    throw InputError{ErrorCode::infeasible, concat("no valid partition exists: every way to place ", nodes,
                                                   " breaks a limit; spread evenly, they leave ", missed_limit())};
  }

  [[nodiscard]] std::string missed_limit() const {
    const auto describe = [this](PartId part, WeightKind kind, std::string_view side, Weight limit) {
      return concat("part ", part, " with weight ", load(part, kind), kinds_ > 1 ? concat(" of kind ", kind + 1) : "",
                    ", ", side, " its limit of ", limit);
    };
    for (PartId part = 0; part < members_.size(); ++part)
      for (WeightKind kind = 0; kind < kinds_; ++kind)
        if (room(part, kind) < 0) return describe(part, kind, "above", problem_.rules.limits(part, kind).most);
    for (PartId part = 0; part < members_.size(); ++part)
      for (WeightKind kind = 0; kind < kinds_; ++kind)
        if (lack(part, kind) > 0) return describe(part, kind, "below", problem_.rules.limits(part, kind).least);
    return concat("part ", std::ranges::find(members_, 0) - members_.begin(), " empty");
  }

  Problem problem_;
  WeightKind kinds_;
  std::vector<NodeId> order_;
  Partition partition_;
  std::vector<Weight> loads_;  ///< By part, and then by kind.
  std::vector<std::int64_t> members_;
  std::vector<Weight> unplaced_weights_;
  std::int64_t unplaced_nodes_ = 0;
  std::size_t horizon_ = 0;
  std::vector<Rest> rests_;  ///< By depth, and then by kind.
  /// The hashes of states that led nowhere. A later one may overwrite an earlier one.
  std::vector<std::uint64_t> dead_ends_ = std::vector<std::uint64_t>(1 << 20);
  std::size_t work_ = 0;
};

}  // namespace

std::optional<Partition> search_for_packing(const Problem& problem) { return PackingSearch{problem}.run(); }

}  // namespace seedjudge::hypergraph
