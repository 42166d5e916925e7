#include <limits>
#include <map>
#include <mutex>

#include "common/clones.hpp"
#include "solvers/hypergraph/anneal/cooling.hpp"
#include "solvers/hypergraph/anneal/engine.hpp"

// The loops over parts are written for the compiler to vectorise, once per instruction set. All give the same bits.
#ifndef __clang__
#define SEEDJUDGE_VECTORIZED_WHOLE SEEDJUDGE_VECTORIZED __attribute__((flatten))
#else
#define SEEDJUDGE_VECTORIZED_WHOLE
#endif

namespace seedjudge::hypergraph::anneal {
namespace {

/// One replica with room for `width` parts.
template <unsigned width>
class Chain {
 public:
  Chain(const Layout& layout, const Batch& batch, std::size_t index)
      : layout_{layout},
        round_{batch.round},
        pricing_{batch.pricing},
        random_{mix64(batch.seed + index)},
        replica_{batch.parents[index % batch.parents.size()]},
        narrow_(layout.narrow_rows.size()),
        wide_(layout.wide_rows.size()),
        naps_(layout.nodes.size()) {
    for (std::size_t row = 0; row < narrow_.size(); ++row)
      narrow_[row].at.fill(static_cast<std::int8_t>(layout.narrow_rows[row].empty_count));
    for (std::size_t row = 0; row < wide_.size(); ++row) wide_[row].at.fill(layout.wide_rows[row].empty_count);
    for (std::size_t position = 0; position < layout.nodes.size(); ++position) {
      std::uint8_t& part = replica_.parts[position];
      if (part == any_part) part = random_.below(layout.problem.rules.parts);
      const Node& node = layout.nodes[position];
      for (const Incidence& edge : narrow_edges(node)) ++narrow_[edge.row].at[part];
      for (const Incidence& edge : wide_edges(node)) ++wide_[edge.row].at[part];
      loads_[part] += node.weight;
    }
    for (unsigned home = 0; home < width; ++home) {
      narrow_own_[home].at[home] = 1;
      wide_own_[home].at[home] = 1;
    }
    for (unsigned part = layout.problem.rules.parts; part < width; ++part) closed_[part] = 1;
  }

  void sweep(float temperature) {
    for (unsigned part = 0; part < width; ++part) reprice(part);
    // Listing the nodes that are awake, a block at a time, spares a branch that nobody could predict.
    constexpr std::uint32_t block = 256;
    std::array<std::uint32_t, block> awake;
    for (std::uint32_t begin = 0; begin < naps_.size(); begin += block) {
      const std::uint32_t end = std::min<std::size_t>(naps_.size(), begin + block);
      std::uint8_t* const naps = naps_.data();
      std::uint32_t count = 0;
      for (std::uint32_t position = begin; position < end; ++position) {
        awake[count] = position;
        count += naps[position] == 0 ? 1 : 0;
      }
      for (std::uint32_t position = begin; position < end; ++position) naps[position] -= naps[position] > 0 ? 1 : 0;
      for (std::uint32_t i = 0; i < count; ++i) {
        constexpr std::uint32_t ahead = 4;
        if (i + ahead < count)
          for (const Incidence& edge : narrow_edges(layout_.nodes[awake[i + ahead]]))
            __builtin_prefetch(&narrow_[edge.row]);
        visit(awake[i], temperature);
      }
    }
    for (unsigned part = 0; part < width; ++part)
      replica_.multipliers[part] = pricing_.drifted(replica_.multipliers[part], loads_[part]);
  }

  Replica finish() && {
    replica_.score = static_cast<double>(cost_of(narrow_, layout_.narrow_rows) + cost_of(wide_, layout_.wide_rows));
    for (unsigned part = 0; part < layout_.problem.rules.parts; ++part)
      replica_.score += pricing_.penalty(replica_.multipliers[part], loads_[part]);
    return std::move(replica_);
  }

 private:
  template <class T>
  struct alignas(width) PerPart {
    std::array<T, width> at{};
  };

  [[nodiscard]] std::span<const Incidence> narrow_edges(const Node& node) const {
    return {layout_.incidences.data() + node.first, layout_.incidences.data() + node.first_wide};
  }
  [[nodiscard]] std::span<const Incidence> wide_edges(const Node& node) const {
    return {layout_.incidences.data() + node.first_wide, layout_.incidences.data() + node.end};
  }
  void reprice(unsigned part) { pressures_[part] = pricing_.pressure(replica_.multipliers[part], loads_[part]); }

  template <class Count, class Sum>
  static void add_benefit(const PerPart<Count>& counts, const PerPart<Count>& own, Sum weight, PerPart<Sum>& sums) {
#pragma GCC unroll 1
    for (unsigned part = 0; part < width; ++part)
      sums.at[part] += weight & static_cast<Sum>(-static_cast<Sum>(counts.at[part] >= own.at[part]));
  }

  [[nodiscard]] PerPart<std::int32_t> benefits(const Node& node, unsigned home) const {
    // Sums are kept in bytes for as long as they fit.
    constexpr std::int32_t largest_byte = 255;
    const PerPart<std::int8_t> own = narrow_own_[home];
    PerPart<std::int32_t> sums;
    for (auto edges = narrow_edges(node); !edges.empty();) {
      PerPart<std::uint8_t> bytes;
      std::size_t taken = 0;
      for (std::int32_t room = largest_byte; taken < edges.size() && (room -= edges[taken].weight) >= 0; ++taken)
        add_benefit(narrow_[edges[taken].row], own, static_cast<std::uint8_t>(edges[taken].weight), bytes);
      for (unsigned part = 0; part < width; ++part) sums.at[part] += bytes.at[part];
      if (taken == 0) add_benefit(narrow_[edges[taken++].row], own, edges[0].weight, sums);
      edges = edges.subspan(taken);
    }
    for (const Incidence& edge : wide_edges(node)) add_benefit(wide_[edge.row], wide_own_[home], edge.weight, sums);
    return sums;
  }

  void visit(std::uint32_t position, float temperature) {
    const Node& node = layout_.nodes[position];
    if (node.is_fixed) {
      naps_[position] = std::numeric_limits<std::uint8_t>::max();
      return;
    }
    const unsigned home = replica_.parts[position];
    const PerPart<std::int32_t> benefit = benefits(node, home);
    const HeatBath bath{pricing_, round_.handicap(node.degree()), temperature, static_cast<float>(node.weight)};
    const float* const noise = noise_ + random_.next() % noise_starts;

    // Appeals are measured from well below home's. Those that matter are then positive, and order like integers.
    const float depth = deepest_lead * temperature;
    const float floor = bath.appeal(static_cast<float>(benefit.at[home]), pressures_[home], true, noise[home]) - depth;
    std::int32_t best = 0;
#pragma GCC unroll 1
    for (unsigned part = 0; part < width; ++part) {
      const float appeal = bath.appeal(static_cast<float>(benefit.at[part]), pressures_[part], false, noise[part]);
      const std::int32_t is_open = (closed_[part] | (part == home ? 1 : 0)) - 1;
      best = std::max(best, tagged(appeal - floor, part) & is_open);
    }
    const float lead = (depth - std::bit_cast<float>(best)) / temperature;
    if (lead < 0) move(position, best % max_width);
    // The further a node is from moving, the longer it rests, unless a neighbour wakes it. One with no edge is
    // always ready to move, but only evens out the loads.
    const auto longest = static_cast<float>(position < hubs_ ? round_.hub_period - 1 : round_.longest_nap);
    const float ease = std::max(0.0F, lead - restless_lead);
    naps_[position] = node.degree() == 0 ? random_.below(1 + round_.longest_nap)
                                         : static_cast<std::uint8_t>(std::min(longest, ease * ease));
  }

  void move(std::uint32_t position, unsigned to) {
    const Node& node = layout_.nodes[position];
    const unsigned from = std::exchange(replica_.parts[position], to);
    for (const Incidence& edge : narrow_edges(node)) {
      auto& counts = narrow_[edge.row].at;
      const bool left_one_behind = --counts[from] == 0;
      const bool opened_a_part = ++counts[to] == 0;
      if (round_.longest_nap > 0 && (left_one_behind || opened_a_part)) wake(edge.row);
    }
    for (const Incidence& edge : wide_edges(node)) {
      --wide_[edge.row].at[from];
      ++wide_[edge.row].at[to];
    }
    loads_[from] -= node.weight;
    loads_[to] += node.weight;
    reprice(from);
    reprice(to);
  }

  void wake(EdgeId edge) {
    const auto pins = layout_.problem.graph.pins[edge];
    if (pins.size() > largest_waking_edge) return;
    for (const NodeId pin : pins)
      if (layout_.positions[pin] >= hubs_) naps_[layout_.positions[pin]] = 0;
  }

  template <class Count>
  [[nodiscard]] Weight cost_of(const std::vector<PerPart<Count>>& counts, const std::vector<Row>& rows) const {
    const Objective objective = layout_.problem.rules.objective;
    const auto threshold = static_cast<Count>(scoring_threshold(objective));
    Weight cost = 0;
    for (std::size_t row = 0; row < rows.size(); ++row) {
      std::uint8_t reaching = 0;
      for (const Count count : counts[row].at) reaching += count >= threshold ? 1 : 0;
      cost += Weight{rows[row].weight} * edge_cost(objective, reaching);
    }
    return cost;
  }

  // A lead is by how many temperatures staying beats the best move.
  static constexpr float deepest_lead = 32;
  static constexpr float restless_lead = 3;
  static constexpr std::size_t largest_waking_edge = 8;

  const Layout& layout_;
  const float* noise_ = gumbel_noise().data();
  std::uint32_t hubs_ = layout_.hubs();
  Round round_;
  Pricing pricing_;
  Random random_;
  Replica replica_;
  std::vector<PerPart<std::int8_t>> narrow_;
  std::vector<PerPart<std::int32_t>> wide_;
  std::vector<std::uint8_t> naps_;                        ///< Sweeps that each node will sit out.
  std::array<PerPart<std::int8_t>, width> narrow_own_{};  ///< Per home, what a node adds to a row.
  std::array<PerPart<std::int32_t>, width> wide_own_{};
  std::array<std::int32_t, width> loads_{};
  std::array<std::int32_t, width> closed_{};
  std::array<float, width> pressures_{};
};

template <unsigned width>
Replica run_chain(const Layout& layout, const Batch& batch, std::size_t index, const Budget& share) {
  constexpr std::size_t pins_per_leg = 1 << 22;
  Chain<width> chain{layout, batch, index};
  Cooling cooling{batch.round, static_cast<std::uint32_t>(1 + pins_per_leg / (1 + layout.incidences.size())), share,
                  batch.budget};
  while (const auto leg = cooling.next())
    for (std::uint32_t sweep = 0; sweep < leg->sweeps; ++sweep) chain.sweep(leg->temperature(sweep));
  return std::move(chain).finish();
}

SEEDJUDGE_VECTORIZED_WHOLE Replica run_replica(const Layout& layout, const Batch& batch, std::size_t index,
                                               const Budget& share) {
  return layout.problem.rules.parts <= small_width ? run_chain<small_width>(layout, batch, index, share)
                                                   : run_chain<max_width>(layout, batch, index, share);
}

class CpuEngine final : public Engine {
 public:
  CpuEngine(const Layout& layout, ThreadPool& threads) : layout_{layout}, threads_{threads} {}

  std::vector<Replica> run(const Batch& batch) override {
    std::mutex mutex;
    std::map<std::pair<double, std::size_t>, Replica> best;
    batch.budget.share({threads_}, batch.round.replicas, [&](std::size_t index, const Budget& share) {
      if (index > 0 && batch.budget.is_spent()) return;
      Replica replica = run_replica(layout_, batch, index, share);
      const std::lock_guard lock{mutex};
      best.emplace(std::pair{replica.score, index}, std::move(replica));
      if (best.size() > batch.round.survivors) best.erase(std::prev(best.end()));
    });
    std::vector<Replica> survivors;
    survivors.reserve(best.size());
    for (auto& [rank, replica] : best) survivors.push_back(std::move(replica));
    return survivors;
  }

 private:
  const Layout& layout_;
  ThreadPool& threads_;
};

}  // namespace

std::unique_ptr<Engine> make_cpu_engine(const Layout& layout, ThreadPool& threads) {
  return std::make_unique<CpuEngine>(layout, threads);
}

}  // namespace seedjudge::hypergraph::anneal
