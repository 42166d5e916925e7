#include "challenges/hypergraph/feasibility.hpp"

#include <algorithm>
#include <numeric>

#include "challenges/hypergraph/limits.hpp"
#include "common/error.hpp"
#include "common/system/compiler.hpp"
#include "common/text.hpp"

namespace seedjudge::hypergraph {
namespace {

template <class... Pieces>
[[noreturn]] void infeasible(const Pieces&... cause) {
  throw InputError{ErrorCode::infeasible, concat("no valid partition exists: ", cause...)};
}

/// The arguments that look at one kind of weight alone.
class KindCheck {
 public:
  KindCheck(const Hypergraph& graph, const Rules& rules, WeightKind kind)
      : rules_{rules},
        kind_{kind},
        weights_{graph.node_weights_of(kind)},
        total_{graph.total_node_weight(kind)},
        label_{graph.weight_kinds() > 1 ? concat("in weight kind ", kind + 1, ", ") : ""},
        by_size_(rules.parts) {
    std::iota(by_size_.begin(), by_size_.end(), 0);
    std::ranges::stable_sort(by_size_, std::greater{}, [this](PartId part) { return most(part); });
  }

  void run() const {
    require_room_for_heavy_nodes();
    require_room_in_total();
    if (!are_alike()) require_nodes_for_small_parts();
    require_few_large_nodes();
    if (!rules_.fixed.empty()) require_room_beside_fixed_nodes();
    require_room_in_multiples();
  }

 private:
  template <class... Pieces>
  [[noreturn]] void fail(const Pieces&... cause) const {
    infeasible(label_, cause...);
  }
  [[nodiscard]] Weight most(PartId part) const { return rules_.limits(part, kind_).most; }
  [[nodiscard]] Weight highest() const { return most(by_size_.front()); }
  [[nodiscard]] bool are_alike() const { return highest() == most(by_size_.back()); }
  [[nodiscard]] std::string all_parts() const {
    return rules_.parts == 1 ? "part 0" : concat("parts 0 to ", rules_.parts - 1);
  }

  void require_room_for_heavy_nodes() const {
    const auto heaviest = std::ranges::max_element(weights_);
    if (*heaviest <= highest()) return;
    fail("node ", heaviest - weights_.begin() + 1, " has weight ", *heaviest, ", above ",
         are_alike() ? concat("a part's limit of ", highest(), ", which holds for ", all_parts())
                     : concat("the highest limit, which is ", highest(), " for part ", by_size_.front()));
  }

  void require_room_in_total() const {
    // Both sums stop just past the total, so that they cannot overflow.
    Weight room = 0;
    Weight needed = 0;
    for (PartId part = 0; part < rules_.parts; ++part) {
      room = std::min(total_ + 1, room + most(part));
      needed = std::min(total_ + 1, needed + rules_.limits(part, kind_).least);
    }
    if (room < total_)
      fail(all_parts(), ", with limits that add up to ", room, ", cannot hold the total weight of ", total_);
    if (needed > total_)
      fail("the total weight of ", total_, " cannot fill ", rules_.parts, " parts of weight at least ",
           rules_.limits(0, kind_).least);
  }

  /// Each small part needs a light node of its own, and the nodes that are too heavy for it need the larger parts.
  void require_nodes_for_small_parts() const {
    std::vector<Weight> sorted = weights_;
    std::ranges::sort(sorted);
    for (PartId smaller = 0; smaller < rules_.parts; ++smaller) {
      const PartId part = by_size_[rules_.parts - 1 - smaller];
      if (sorted[smaller] > most(part))
        fail("part ", part, " has a limit of ", most(part), " and needs a node, but ",
             smaller == 0 ? concat("the lightest has weight ", sorted[0])
                          : "those that are light enough are needed by parts that are no larger");
    }
    Weight room = 0;
    Weight too_heavy = 0;
    auto next = sorted.rbegin();
    for (const PartId part : by_size_) {
      for (; next != sorted.rend() && *next > most(part); ++next) too_heavy += *next;
      if (too_heavy > room)
        fail("the nodes that are too heavy for part ", part, ", with its limit of ", most(part), ", have weight ",
             too_heavy, ", but the larger parts can hold ", room);
      room = std::min(total_, room + most(part));
    }
  }

  /// Of the c * parts + 1 heaviest nodes, some part must hold c + 1, which weigh at least as much as the last c + 1.
  void require_few_large_nodes() const {
    // A node that weighs no more than this finds room in some part, wherever the others are.
    const Weight harmless = highest() - total_ / rules_.parts;
    std::vector<Weight> heavy;
    std::ranges::copy_if(weights_, std::back_inserter(heavy), [=](Weight weight) { return weight > harmless; });
    if (!std::ranges::is_sorted(heavy, std::greater{})) std::ranges::sort(heavy, std::greater{});
    std::partial_sum(heavy.begin(), heavy.end(), heavy.begin());
    for (std::size_t each = 1; each * rules_.parts < heavy.size(); ++each) {
      const std::size_t last = each * rules_.parts;
      const Weight lightest_set = heavy[last] - (last > each ? heavy[last - each - 1] : 0);
      if (lightest_set > highest())
        fail("one of ", all_parts(), " must hold ", each + 1, " of the ", last + 1,
             " heaviest nodes, which have weight ", lightest_set, " or more, above the limit of ", highest());
    }
  }

  /// If all weights are multiples of a unit, so is the weight of each part.
  void require_room_in_multiples() const {
    Weight unit = 0;
    for (auto weight = weights_.begin(); weight != weights_.end() && unit != 1; ++weight)
      unit = std::gcd(unit, *weight);
    if (unit <= 1) return;
    const std::string reason = concat("all node weights are multiples of ", unit, ", so ");
    Weight room = 0;
    Weight needed = 0;
    for (PartId part = 0; part < rules_.parts; ++part) {
      const auto [least, most] = rules_.limits(part, kind_);
      const Weight rounded_least = divide_up(least, unit) * unit;
      if (rounded_least > most) fail(reason, "part ", part, " cannot have a weight from ", least, " to ", most);
      room = std::min(total_ + 1, room + most / unit * unit);
      needed = std::min(total_ + 1, needed + rounded_least);
    }
    if (room < total_) fail(reason, all_parts(), " can hold only ", room, " of the total weight of ", total_);
    if (needed > total_)
      fail(reason, all_parts(), " need more than the total weight of ", total_, " to reach their lower limits");
  }

  void require_room_beside_fixed_nodes() const {
    std::vector<Weight> fixed_weight(rules_.parts);
    Weight free_weight = 0;
    Weight heaviest_free = 0;
    for (NodeId node = 0; node < weights_.size(); ++node) {
      const PartId part = rules_.fixed[node];
      (part == free_node ? free_weight : fixed_weight[part]) += weights_[node];
      if (part == free_node) heaviest_free = std::max(heaviest_free, weights_[node]);
    }

    Weight lacking = 0;
    Weight room = 0;
    for (PartId part = 0; part < rules_.parts; ++part) {
      if (fixed_weight[part] > most(part))
        fail("the nodes fixed in part ", part, " have weight ", fixed_weight[part], ", above the limit of ",
             most(part));
      lacking += std::max<Weight>(0, rules_.limits(part, kind_).least - fixed_weight[part]);
      room = std::max(room, most(part) - fixed_weight[part]);
    }
    if (lacking > free_weight)
      fail("beside the fixed nodes, the parts need weight ", lacking, " to reach their lower limit of ",
           rules_.limits(0, kind_).least, ", but the free nodes have ", free_weight);
    if (heaviest_free > room)
      fail("a free node has weight ", heaviest_free, ", but beside the fixed nodes no part has room for more than ",
           room);
  }

  const Rules& rules_;
  WeightKind kind_;
  const Weights& weights_;
  Weight total_;
  std::string label_;
  std::vector<PartId> by_size_;  ///< The parts, from the highest upper limit down.
};

void require_free_nodes_for_empty_parts(const Rules& rules) {
  std::vector<bool> occupied(rules.parts);
  for (const PartId part : rules.fixed)
    if (part != free_node) occupied[part] = true;
  const auto free_nodes = std::ranges::count(rules.fixed, free_node);
  if (const auto empty = std::count(occupied.begin(), occupied.end(), false); empty > free_nodes)
    infeasible("too few free nodes (", free_nodes, ") for the parts that have no fixed node (", empty, ')');
}

/// With several kinds of weight, a node may be too heavy for one part in one kind, and for the next in another.
void require_fits_in_all_kinds(const Hypergraph& graph, const Rules& rules) {
  // The search usually ends at its first try. This bounds it where it does not.
  constexpr std::uint64_t most_tries = 1 << 26;
  std::uint64_t tries = 0;
  const auto kind_in_excess = [&](NodeId node, PartId part) {
    WeightKind kind = 0;
    while (kind < graph.weight_kinds() && graph.node_weights_of(kind)[node] <= rules.limits(part, kind).most) ++kind;
    tries += 1 + kind;
    return kind;
  };
  const auto fits = [&](NodeId node, PartId part) { return kind_in_excess(node, part) == graph.weight_kinds(); };
  const auto example = [&](NodeId node, PartId part) {
    const WeightKind kind = kind_in_excess(node, part);
    return concat("; in weight kind ", kind + 1, ", node ", node + 1, " has ", graph.node_weights_of(kind)[node],
                  " and part ", part, " a limit of ", rules.limits(part, kind).most);
  };
  for (NodeId node = 0; node < graph.node_count() && tries < most_tries; ++node) {
    PartId part = 0;
    while (part < rules.parts && !fits(node, part)) ++part;
    if (part == rules.parts)
      infeasible("node ", node + 1, " is too heavy for every part in some kind", example(node, 0));
  }
  tries = 0;
  for (PartId part = 0; part < rules.parts && tries < most_tries; ++part) {
    NodeId node = 0;
    while (node < graph.node_count() && !fits(node, part)) ++node;
    if (node == graph.node_count())
      infeasible("part ", part, " needs a node, but each is too heavy for it in some kind", example(0, part));
  }
}

}  // namespace

void require_bounded_weights(const Hypergraph& graph) {
  for (WeightKind kind = 0; kind < graph.weight_kinds(); ++kind) {
    __int128 node_weight = 0;
    for (const Weight weight : graph.node_weights_of(kind)) node_weight += weight;
    if (node_weight > max_weight)
      throw InputError{ErrorCode::limit_exceeded,
                       concat("the total node weight", graph.weight_kinds() > 1 ? concat(" of kind ", kind + 1) : "",
                              " is past the limit of ", max_weight)};
  }

  __int128 worst_km1 = 0;
  for (EdgeId edge = 0; edge < graph.edge_count(); ++edge)
    worst_km1 += __int128{graph.edge_weights[edge]} * std::max<std::ptrdiff_t>(1, std::ssize(graph.pins[edge]) - 1);
  if (worst_km1 > max_weight)
    throw InputError{ErrorCode::overflow,
                     concat("the edge weights are so large that km1 could pass the limit of ", max_weight)};
}

void require_feasible(const Hypergraph& graph, const Rules& rules) {
  if (rules.parts > graph.node_count())
    infeasible(rules.parts, " parts need a node each, but the hypergraph has ", graph.node_count());
  for (WeightKind kind = 0; kind < graph.weight_kinds(); ++kind) KindCheck{graph, rules, kind}.run();
  if (!rules.fixed.empty()) require_free_nodes_for_empty_parts(rules);
  if (graph.weight_kinds() > 1) require_fits_in_all_kinds(graph, rules);
}

}  // namespace seedjudge::hypergraph
