#include "solvers/hypergraph/anneal/lane_annealer.hpp"

#include <array>
#include <cmath>
#include <cstring>

#include "common/system/compiler.hpp"
#include "solvers/hypergraph/anneal/heat_bath.hpp"
#include "solvers/hypergraph/statistics.hpp"

namespace seedjudge::hypergraph {
namespace {

constexpr unsigned lanes = 16;
using Short = std::int16_t;
using Shorts = Short __attribute__((vector_size(lanes * sizeof(Short))));
// These hold the even lanes or the odd ones. GCC would keep a vector of twice their size in memory.
using Ints = std::int32_t __attribute__((vector_size(sizeof(Shorts))));
using Floats = float __attribute__((vector_size(sizeof(Shorts))));

/// Without AVX the compiler would align a vector to 16 bytes only.
struct alignas(sizeof(Shorts)) Stored {
  Shorts at;
};
struct alignas(sizeof(Floats)) Half {
  Floats at;
};

/// A float for each lane.
struct PerLane : std::array<Half, 2> {
  [[nodiscard]] float get(unsigned lane) const { return (*this)[lane % 2].at[lane / 2]; }
  void set(unsigned lane, float value) { (*this)[lane % 2].at[lane / 2] = value; }
};

#define SEEDJUDGE_LANEWISE [[gnu::always_inline]] inline
/// The even lanes for a `half` of 0, and the odd ones for 1.
SEEDJUDGE_LANEWISE Floats to_floats(Shorts values, unsigned half) {
  return __builtin_convertvector(reinterpret_cast<Ints>(values) << (16 - 16 * half) >> 16, Floats);
}
/// How far a part is outside its limits, which are `window` apart.
SEEDJUDGE_LANEWISE Shorts excess_at(Shorts room, Shorts window) {
  const Shorts outside = -room > room - window ? -room : room - window;
  return outside > 0 ? outside : Shorts{};
}

/// Weights are scaled so that no sum passes this, and two such sums still fit in 16 bits.
constexpr double largest_sum = 16000;

Weight heaviest_neighbourhood(const Hypergraph& graph) {
  Weight heaviest = 1;
  for (NodeId node = 0; node < graph.node_count(); ++node) {
    Weight sum = 0;
    for (const EdgeId edge : graph.incident[node]) sum += graph.edge_weights[edge];
    heaviest = std::max(heaviest, sum);
  }
  return heaviest;
}

/// The replicas of a problem. Each pays its own price for every unit of weight by which it misses the limits.
class Replicas {
 public:
  Replicas(const Problem& problem, const Partition& start, std::uint64_t seed)
      : counts_parts_{problem.rules.objective == Objective::km1},
        parts_(problem.graph.node_count()),
        rooms_(problem.rules.parts),
        windows_(problem.rules.parts),
        random_{seed} {
    const auto& [graph, rules] = problem;
    const auto total = static_cast<double>(std::max<Weight>(1, graph.total_node_weight()));
    const double weight_scale = std::min(1.0, largest_sum / total);
    const auto scaled = [=](Weight weight) {
      return static_cast<Short>(std::lround(weight_scale * std::min(total, static_cast<double>(weight))));
    };
    const double cost_scale = largest_sum / static_cast<double>(heaviest_neighbourhood(graph));
    move_cost_ = static_cast<float>(cost_scale * typical_move_cost(graph));
    unit_price_ = move_cost_ * static_cast<float>(graph.node_count() / (weight_scale * total));

    for (PartId part = 0; part < rules.parts; ++part) {
      const auto [least, most] = rules.limits(part);
      rooms_[part].at += scaled(most);
      windows_[part].at += static_cast<Short>(std::max(0, scaled(most) - std::max<Short>(1, scaled(least))));
      has_one_window_ = has_one_window_ && windows_[part].at[0] == windows_[0].at[0];
    }
    edges_.reserve(graph.pin_count());
    for (NodeId node = 0; node < graph.node_count(); ++node) {
      const Short weight = scaled(graph.node_weights[node]);
      if (problem.is_free(node)) add_mover(graph, node, weight, cost_scale);
      parts_[node].at += static_cast<Short>(start[node]);
      rooms_[start[node]].at -= weight;
    }
    for (Half& half : prices_) half.at += unit_price_;
  }

  /// Offers each node the part of a neighbour, or now and then a random part.
  SEEDJUDGE_LANEWISE void move_nodes(float heat) {
    const auto part_count = static_cast<Short>(rooms_.size());
    for (const Mover& mover : movers_) {
      const std::uint64_t bits = random_.next();
      const Shorts from = parts_[mover.node].at;
      Shorts to = from - static_cast<Short>(1 + draw(bits, 1, part_count - 1));
      to += (to < 0) & part_count;
      if (part_count > 2 && mover.neighbours > 0 && (bits >> 12 & 15) != 0) {
        for (const unsigned field : {2, 3}) {
          const Shorts near = parts_[neighbours_[mover.first_neighbour + draw(bits, field, mover.neighbours)]].at;
          to = near == from ? to : near;
        }
      }
      const Shorts moves = accept(from, to, Shorts{} + mover.weight, loss_of(mover, from, to), heat, bits);
      parts_[mover.node].at = moves ? to : from;
    }
  }

  /// Offers each node an exchange with a random other one. Where parts are full, no single move is cheap.
  SEEDJUDGE_LANEWISE void swap_nodes(float heat) {
    for (const Mover& mover : movers_) {
      const std::uint64_t bits = random_.next();
      const Mover& other = movers_[draw(bits, 1, movers_.size())];
      const Shorts from = parts_[mover.node].at;
      const Shorts to = parts_[other.node].at;
      parts_[mover.node].at = to;
      const Shorts loss = loss_of(other, to, from);
      parts_[mover.node].at = from;
      const Shorts flow = (from != to) & static_cast<Short>(mover.weight - other.weight);
      const Shorts moves = accept(from, to, flow, loss + loss_of(mover, from, to), heat, bits);
      parts_[mover.node].at = moves ? to : from;
      parts_[other.node].at = moves ? from : to;
    }
  }

  /// Notes the best partition so far. A replica's price rises while it misses a limit, and otherwise falls.
  SEEDJUDGE_LANEWISE void review(float least_price) {
    constexpr float rise = 1.06F;
    constexpr float fall = 0.8F;
    constexpr float most_price = 20;
    excess_ = Shorts{};
    for (std::size_t part = 0; part < rooms_.size(); ++part) excess_ += excess_at(rooms_[part].at, windows_[part].at);
    for (unsigned half = 0; half < 2; ++half) {
      Floats& price = prices_[half].at;
      price = to_floats(excess_, half) > 0 ? price * rise : price * fall;
      price = price < least_price * unit_price_ ? least_price * unit_price_ : price;
      price = price > most_price * unit_price_ ? most_price * unit_price_ : price;
    }
    unsigned best = lanes;
    for (unsigned lane = 0; lane < lanes; ++lane) {
      const Short excess = excess_[lane];
      const std::pair rank{excess, costs_.get(lane)};
      if (rank < best_rank_) best_rank_ = rank, best = lane;
    }
    if (best == lanes) return;
    best_.resize(parts_.size());
    for (NodeId node = 0; node < parts_.size(); ++node) best_[node] = parts_[node].at[best];
  }

  /// Replaces the worst replica by a copy of the best.
  void select() {
    const auto score = [this](unsigned lane) { return costs_.get(lane) + prices_.get(lane) * excess_[lane]; };
    unsigned best = 0;
    unsigned worst = 0;
    for (unsigned lane = 0; lane < lanes; ++lane) {
      if (score(lane) < score(best)) best = lane;
      if (score(lane) > score(worst)) worst = lane;
    }
    for (auto* values : {&parts_, &rooms_})
      for (Stored& value : *values) value.at[worst] = value.at[best];
    costs_.set(worst, costs_.get(best));
    prices_.set(worst, prices_.get(best));
  }

  [[nodiscard]] const Partition& best() const { return best_; }

 private:
  /// A free node, with its ranges of `edges_` and `neighbours_`.
  struct Mover {
    NodeId node;
    std::uint32_t first_edge, edges;
    std::uint32_t first_neighbour, neighbours;
    Short weight;
  };
  struct Edge {
    std::uint32_t others;
    Short weight;
  };

  void add_mover(const Hypergraph& graph, NodeId node, Short weight, double cost_scale) {
    Mover mover{.node = node,
                .first_edge = static_cast<std::uint32_t>(edges_.size()),
                .first_neighbour = static_cast<std::uint32_t>(neighbours_.size()),
                .weight = weight};
    for (const EdgeId edge : graph.incident[node]) {
      const auto others = static_cast<std::uint32_t>(graph.pins[edge].size() - 1);
      if (others == 0) continue;
      std::ranges::remove_copy(graph.pins[edge], std::back_inserter(neighbours_), node);
      edges_.push_back({others, static_cast<Short>(cost_scale * static_cast<double>(graph.edge_weights[edge]))});
      ++mover.edges;
      mover.neighbours += others;
    }
    movers_.push_back(mover);
  }

  /// One of the four 16-bit fields of `bits`, scaled to below the bound.
  static std::uint32_t draw(std::uint64_t bits, unsigned field, std::size_t bound) {
    return (bits >> 16 * field & 0xffff) * bound >> 16;
  }

  /// By how much a move would raise the cost.
  [[nodiscard]] SEEDJUDGE_LANEWISE Shorts loss_of(const Mover& mover, Shorts from, Shorts to) const {
    const Stored* const parts = parts_.data();
    const NodeId* pin = neighbours_.data() + mover.first_neighbour;
    Shorts loss{};
    for (const Edge& edge : std::span{edges_}.subspan(mover.first_edge, mover.edges)) {
      // These end up as -1 if the edge costs the node nothing in that part.
      Shorts in_from{};
      Shorts in_to{};
      const NodeId* const end = pin + edge.others;
      if (counts_parts_) {
        for (; pin != end; ++pin) in_from |= parts[*pin].at == from, in_to |= parts[*pin].at == to;
      } else {
        for (; pin != end; ++pin) in_from |= parts[*pin].at ^ from, in_to |= parts[*pin].at ^ to;
        in_from = in_from == 0, in_to = in_to == 0;
      }
      loss += (in_to - in_from) * edge.weight;
    }
    return loss;
  }

  /// Decides on a change that carries weight between two parts, and updates the costs and the
  /// rooms. Returns the mask of the lanes that take it.
  SEEDJUDGE_LANEWISE Shorts accept(Shorts from, Shorts to, Shorts flow, Shorts loss, float heat, std::uint64_t bits) {
    Shorts room_from{};
    Shorts room_to{};
    look_up(rooms_, from, to, room_from, room_to);
    Shorts window_from = windows_[0].at;
    Shorts window_to = window_from;
    if (!has_one_window_) look_up(windows_, from, to, window_from, window_to);
    const Shorts strain = excess_at(room_from + flow, window_from) - excess_at(room_from, window_from) +
                          excess_at(room_to - flow, window_to) - excess_at(room_to, window_to);
    Ints halves{};
#pragma GCC unroll 2
    for (unsigned half = 0; half < 2; ++half) {
      Floats noise;
      std::memcpy(&noise, noise_ + bits % anneal::noise_starts + half * lanes / 2, sizeof noise);
      const Floats change = to_floats(loss, half);
      const Ints accepts = change + prices_[half].at * to_floats(strain, half) < heat * move_cost_ * noise;
      costs_[half].at += accepts ? change : Floats{};
      halves |= accepts & (half == 0 ? 0xffff : ~0xffff);
    }
    const auto moves = reinterpret_cast<Shorts>(halves);
    flow &= moves;
    Shorts part{};
    for (Stored& room : rooms_) room.at += ((from == part) & flow) - ((to == part) & flow), part += 1;
    return moves;
  }

  /// In each lane, finds the values of that lane's two parts.
  SEEDJUDGE_LANEWISE static void look_up(const std::vector<Stored>& values, Shorts from, Shorts to, Shorts& at_from,
                                         Shorts& at_to) {
    at_from = at_to = Shorts{};
    Shorts part{};
    for (const Stored& value : values) {
      at_from |= value.at & (from == part);
      at_to |= value.at & (to == part);
      part += 1;
    }
  }

  PerLane costs_{};  ///< Less the cost of the start.
  PerLane prices_{};
  Shorts excess_{};
  bool counts_parts_;
  bool has_one_window_ = true;
  float move_cost_;
  float unit_price_;  ///< At this price, an average node too many costs as much as a typical move.
  std::vector<Mover> movers_;
  std::vector<Edge> edges_;
  std::vector<NodeId> neighbours_;
  std::vector<Stored> parts_;    ///< Per node.
  std::vector<Stored> rooms_;    ///< Per part, its upper limit less its load.
  std::vector<Stored> windows_;  ///< Per part, its upper limit less its lower one.
  const float* noise_ = anneal::gumbel_noise().data();
  Random random_;
  std::pair<Short, float> best_rank_{INT16_MAX, HUGE_VALF};
  Partition best_;
};

bool needs_swaps(const Problem& problem) {
  constexpr NodeId few_per_part = 7;
  return problem.graph.node_count() <= few_per_part * problem.rules.parts;
}

/// Cools linearly, and ends with a quench in which rising prices drive the replicas within the limits.
SEEDJUDGE_AVX2_CLONE void cool(Replicas& replicas, std::uint32_t sweeps, float hot, bool swaps) {
  constexpr float cold = 0.12F;
  constexpr float quench_start = 0.85F;
  constexpr std::uint32_t selections = 20;
  for (std::uint32_t done = 0; done < sweeps; ++done) {
    const float progress = static_cast<float>(done) / static_cast<float>(sweeps);
    const float quench = std::max(0.0F, (progress - quench_start) / (1 - quench_start));
    const float heat = quench > 0 ? cold / 2 : hot + (cold - hot) * progress;
    swaps&& done % 3 == 2 ? replicas.swap_nodes(heat) : replicas.move_nodes(heat);
    replicas.review(/*least_price=*/0.05F + progress + 3 * quench);
    if (done * selections / sweeps != (done + 1) * selections / sweeps) replicas.select();
  }
}

}  // namespace

bool LaneAnnealer::resolves_weights(const Problem& problem) {
  constexpr double least_scaled = 8;
  const Hypergraph& graph = problem.graph;
  // Nodes that round to nothing must not be able to use up a part's slack.
  const double node_unit = static_cast<double>(graph.total_node_weight()) / largest_sum;
  Weight unseen = 0;
  for (const Weight weight : graph.node_weights) unseen += static_cast<double>(weight) < node_unit ? weight : 0;
  if (unseen > problem.slack()) return false;
  const double lightest = least_scaled * static_cast<double>(heaviest_neighbourhood(graph)) / largest_sum;
  return std::ranges::all_of(graph.edge_weights,
                             [=](Weight weight) { return weight == 0 || static_cast<double>(weight) >= lightest; });
}

double LaneAnnealer::sweep_work(const Problem& problem) {
  const auto& [graph, rules] = problem;
  double pairs = 0;
  for (EdgeId edge = 0; edge < graph.edge_count(); ++edge)
    pairs += static_cast<double>(graph.pins[edge].size() * graph.pins[edge].size());
  const double on_edges = 0.6 * pairs + static_cast<double>(graph.pin_count());
  return 200 + (needs_swaps(problem) ? 2 : 1) * on_edges + graph.node_count() * (15 + 1.5 * rules.parts);
}

Population LaneAnnealer::refine(const Problem& problem, Population population, std::uint64_t seed,
                                Budget /*budget*/) const {
  Replicas replicas{problem, population[0].parts, seed};
  cool(replicas, 1 + static_cast<std::uint32_t>(work_ / sweep_work(problem)), hot_, needs_swaps(problem));
  return {{.parts = replicas.best()}};
}

}  // namespace seedjudge::hypergraph
