#include <atomic>
#include <limits>
#include <map>
#include <mutex>

#include "common/system/compiler.hpp"
#include "solvers/hypergraph/anneal/cooling.hpp"
#include "solvers/hypergraph/anneal/engine.hpp"
#include "solvers/hypergraph/lockstep.hpp"

// The loops over parts are written for the compiler to vectorise, once per instruction set. All give the same bits.
#ifndef __clang__
#define SEEDJUDGE_VECTORIZED_WHOLE SEEDJUDGE_VECTORIZED __attribute__((flatten))
#else
#define SEEDJUDGE_VECTORIZED_WHOLE
#endif

namespace seedjudge::hypergraph::anneal {
namespace {

struct Step {
  std::uint64_t key;  ///< Of its sweep's random numbers.
  std::uint32_t number;
  float temperature;
};

/// One replica with room for `width` parts.
template <unsigned width>
class Chain {
 public:
  Chain(const Layout& layout, const Batch& batch, std::size_t index)
      : layout_{layout},
        round_{batch.round},
        slope_{batch.slope},
        random_{mix64(batch.seed + index)},
        replica_{batch.parents[index % batch.parents.size()]},
        narrow_(layout.narrow_rows.size()),
        wide_(layout.wide_rows.size()),
        skips_(layout.nodes.size()) {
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
      windows_[home] = pricing(home).window();
    }
    for (unsigned part = layout.problem.rules.parts; part < width; ++part) closed_[part] = 1;
  }

  /// Moves the nodes one at a time.
  void sweep(float temperature) {
    reprice();
    for (std::uint32_t begin = 0; begin < skips_.size(); begin += block) {
      const std::uint32_t count = std::min<std::size_t>(block, skips_.size() - begin);
      for_each_due(
          count, [begin](std::uint32_t i) { return begin + i; },
          [&](std::uint32_t position) {
            const unsigned to = choose(position, temperature, random_.next());
            if (to != replica_.parts[position]) move(position, to);
          });
    }
    drift();
  }

  /// Makes the sweeps of a stage in steps. In each, some nodes decide on frozen counts, and then the counts follow.
  /// Random numbers belong to the node and the sweep, so it does not matter how the work is shared out.
  void sweep_in_steps(const Stage& stage, ThreadPool& threads) {
    constexpr std::size_t least_pins_per_task = 1024;
    const std::size_t worthwhile = layout_.incidences.size() / round_.steps / least_pins_per_task;
    const std::size_t count = std::bit_floor(std::clamp<std::size_t>(worthwhile, 1, 2 * threads.size()));
    tasks_.resize(count, {.changes = std::vector<Changes>(count)});
    reprice();
    std::uint64_t key = random_.next();
    const auto work = [&](std::size_t phase, std::size_t task) {
      const std::size_t step = phase / 2;
      if (phase % 2 == 0)
        decide_on(*this,
                  Step{key, static_cast<std::uint32_t>(step % round_.steps), stage.temperature(step / round_.steps)},
                  task);
      else
        update_rows(task);
    };
    const auto between = [&](std::size_t phase) {
      if (phase % 2 == 0) return;
      for (Task& task : tasks_)
        for (unsigned part = 0; part < width; ++part) loads_[part] += std::exchange(task.load_changes[part], 0);
      if ((phase / 2 + 1) % round_.steps == 0) {
        drift();
        if (phase / 2 + 1 < stage.sweeps * round_.steps) key = random_.next();
      }
      reprice();
    };
    in_lockstep(threads, std::size_t{2} * stage.sweeps * round_.steps, count, work, between);
  }

  /// A slot is as many nodes in a row as a sweep has steps, and each step takes one of them.
  void decide(const Step& step, std::size_t task) {
    constexpr std::uint32_t slots_per_block = 64;
    const std::uint32_t steps = round_.steps;
    const auto scatter = static_cast<std::uint32_t>(step.key >> 32) | 1;
    const auto node_in = [&](std::uint32_t slot) {
      const std::uint32_t place = scale_below((slot + 1) * scatter, steps) + step.number;
      return slot * steps + std::min(place, place - steps);
    };
    const std::uint32_t whole_slots = skips_.size() / steps;
    const std::uint32_t slots = whole_slots + (node_in(whole_slots) < skips_.size() ? 1 : 0);
    for (std::uint32_t first = task * slots_per_block; first < slots; first += tasks_.size() * slots_per_block) {
      for_each_due(
          std::min(slots_per_block, slots - first), [&](std::uint32_t i) { return node_in(first + i); },
          [&](std::uint32_t position) {
            const unsigned to = choose(position, step.temperature, mix64(step.key + position));
            if (to != replica_.parts[position]) announce(position, to, tasks_[task]);
          });
    }
  }

  Replica finish() && {
    replica_.score = static_cast<double>(cost_of(narrow_, layout_.narrow_rows) + cost_of(wide_, layout_.wide_rows));
    for (unsigned part = 0; part < layout_.problem.rules.parts; ++part)
      replica_.score += pricing(part).penalty(replica_.multipliers[part], loads_[part]);
    return std::move(replica_);
  }

 private:
  template <class T>
  struct alignas(width) PerPart {
    std::array<T, width> at{};
  };

  /// A pin's move, as the row of its edge will see it.
  struct Change {
    std::uint32_t row;
    std::uint8_t from;
    std::uint8_t to;
    bool is_wide;
    bool wakes;
  };
  struct alignas(64) Changes : std::vector<Change> {};
  /// What one task's nodes decided in a step.
  struct alignas(64) Task {
    std::vector<Changes> changes;  ///< By the task that looks after the row.
    std::array<std::int32_t, width> load_changes{};
  };

  [[nodiscard]] std::span<const Incidence> narrow_edges(const Node& node) const {
    return {layout_.incidences.data() + node.first, layout_.incidences.data() + node.first_wide};
  }
  [[nodiscard]] std::span<const Incidence> wide_edges(const Node& node) const {
    return {layout_.incidences.data() + node.first_wide, layout_.incidences.data() + node.end};
  }
  [[nodiscard]] Pricing pricing(unsigned part) const { return {slope_, layout_.limits[part]}; }
  void reprice(unsigned part) { pressures_[part] = pricing(part).pressure(replica_.multipliers[part], loads_[part]); }
  void reprice() {
    for (unsigned part = 0; part < width; ++part) reprice(part);
  }
  void drift() {
    for (unsigned part = 0; part < width; ++part)
      replica_.multipliers[part] = pricing(part).drifted(replica_.multipliers[part], loads_[part]);
  }

  /// Visits up to a block of nodes, except those that skip this sweep. Listing them first avoids an unpredictable
  /// branch, and lets their rows be prefetched.
  template <class PositionOf, class Visit>
  void for_each_due(std::uint32_t count, const PositionOf& position_of, const Visit& visit) {
    std::array<std::uint32_t, block> due;
    std::uint8_t* const skips = skips_.data();
    std::uint32_t found = 0;
    for (std::uint32_t i = 0; i < count; ++i) {
      const std::uint32_t position = position_of(i);
      const std::uint8_t left = skips[position];
      due[found] = position;
      found += left == 0 ? 1 : 0;
      skips[position] = left - (left > 0 ? 1 : 0);
    }
    constexpr std::uint32_t ahead = 4;
    for (std::uint32_t i = 0; i < found; ++i) __builtin_prefetch(&layout_.nodes[due[i]]);
    for (std::uint32_t i = 0; i < found; ++i) __builtin_prefetch(narrow_edges(layout_.nodes[due[i]]).data());
    for (std::uint32_t i = 0; i < found + ahead; ++i) {
      if (i < found)
        for (const Incidence& edge : narrow_edges(layout_.nodes[due[i]])) __builtin_prefetch(&narrow_[edge.row]);
      if (i >= ahead) visit(due[i - ahead]);
    }
  }

  template <class Count, class Sum>
  static void add_benefit(const PerPart<Count>& counts, const PerPart<Count>& own, Sum weight, PerPart<Sum>& sums) {
#pragma GCC unroll 1
    for (unsigned part = 0; part < width; ++part)
      sums.at[part] += weight & static_cast<Sum>(-static_cast<Sum>(counts.at[part] >= own.at[part]));
  }

  [[nodiscard]] PerPart<std::int32_t> narrow_benefits(const Node& node, unsigned home) const {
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
    return sums;
  }

  /// Draws the node's part, and sets how many sweeps it will skip.
  unsigned choose(std::uint32_t position, float full_temperature, std::uint64_t bits) {
    const Node& node = layout_.nodes[position];
    const unsigned home = replica_.parts[position];
    if (node.is_fixed) {
      skips_[position] = std::numeric_limits<std::uint8_t>::max();
      return home;
    }
    PerPart<std::int32_t> adjacency = narrow_benefits(node, home);
    PerPart<float> benefit;
    for (unsigned part = 0; part < width; ++part) benefit.at[part] = static_cast<float>(adjacency.at[part]);
    for (const Incidence& edge : wide_edges(node)) {
      const auto [pull, adjacent_count] = layout_.wide_edges[edge.row];
      const auto weight = static_cast<float>(edge.weight);
#pragma GCC unroll 1
      for (unsigned part = 0; part < width; ++part) {
        const std::int32_t others = wide_[edge.row].at[part] - wide_own_[home].at[part];
        benefit.at[part] += (others >= 0 ? weight : 0) + pull * static_cast<float>(others);
        adjacency.at[part] |= others >= adjacent_count ? 1 : 0;
      }
    }
    const float temperature = full_temperature * layout_.heats[position];
    const HeatBath bath{slope_, round_.penalty_for(node.degree()), temperature, static_cast<float>(node.weight)};
    const float* const noise = noise_ + bits % noise_starts;
    const auto gain_of = [&](unsigned part, bool is_home) {
      return bath.gain(benefit.at[part], adjacency.at[part] == 0, pressures_[part], windows_[part], is_home,
                       noise[part]);
    };

    // Gains are measured from well below home's. Those that matter are then positive, and order like integers.
    const float depth = deepest_lead * temperature;
    const float floor = gain_of(home, true) - depth;
    std::int32_t best = 0;
#pragma GCC unroll 1
    for (unsigned part = 0; part < width; ++part) {
      const std::int32_t is_open = (closed_[part] | (part == home ? 1 : 0)) - 1;
      best = std::max(best, tagged(gain_of(part, false) - floor, part) & is_open);
    }
    const float lead = (depth - std::bit_cast<float>(best)) / temperature;
    // The further a node is from moving, the more sweeps it skips, until a neighbour's move wakes it. A node with no
    // edge could always move, but that only evens out the loads, so it skips a random number.
    const auto longest = static_cast<float>(position < hubs_ ? round_.hub_period - 1 : round_.most_skipped);
    const float ease = std::max(0.0F, lead - restless_lead);
    skips_[position] = node.degree() == 0 ? scale_below(bits >> 32, 1 + round_.most_skipped)
                                          : static_cast<std::uint8_t>(std::min(longest, ease * ease));
    return lead < 0 ? best % max_width : home;
  }

  void move(std::uint32_t position, unsigned to) {
    const Node& node = layout_.nodes[position];
    const unsigned from = std::exchange(replica_.parts[position], to);
    for (const Incidence& edge : narrow_edges(node)) {
      auto& counts = narrow_[edge.row].at;
      const bool left_one_behind = --counts[from] == 0;
      const bool opened_a_part = ++counts[to] == 0;
      if (round_.most_skipped > 0 && (left_one_behind || opened_a_part)) wake(edge.row);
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

  /// Like `move`, but leaves the rows and the loads for later.
  void announce(std::uint32_t position, std::uint8_t to, Task& task) {
    const Node& node = layout_.nodes[position];
    const std::uint8_t from = std::exchange(replica_.parts[position], to);
    const auto post = [&](const Change& change) {
      constexpr std::uint32_t rows_together = 16;
      task.changes[(change.row / rows_together) & (tasks_.size() - 1)].push_back(change);
    };
    for (const Incidence& edge : narrow_edges(node)) {
      const auto& counts = narrow_[edge.row].at;
      post({edge.row, from, to, false, round_.most_skipped > 0 && (counts[from] == 1 || counts[to] == -1)});
    }
    for (const Incidence& edge : wide_edges(node)) post({edge.row, from, to, true, false});
    task.load_changes[from] -= node.weight;
    task.load_changes[to] += node.weight;
  }

  void update_rows(std::size_t keeper) {
    for (Task& task : tasks_) {
      for (const Change& change : task.changes[keeper]) {
        const auto shift = [&change](auto& counts) { --counts.at[change.from], ++counts.at[change.to]; };
        change.is_wide ? shift(wide_[change.row]) : shift(narrow_[change.row]);
        if (change.wakes) wake(change.row);
      }
      task.changes[keeper].clear();
    }
  }

  void wake(EdgeId edge) {
    const auto pins = layout_.problem.graph.pins[edge];
    if (pins.size() > largest_waking_edge) return;
    for (const NodeId pin : pins)
      if (layout_.positions[pin] >= hubs_)
        std::atomic_ref{skips_[layout_.positions[pin]]}.store(0, std::memory_order_relaxed);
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

  static constexpr std::uint32_t block = 256;
  // A node's lead is the gain of staying less that of its best move, in units of the temperature.
  static constexpr float deepest_lead = 32;
  static constexpr float restless_lead = 3;
  static constexpr std::size_t largest_waking_edge = 8;

  const Layout& layout_;
  const float* noise_ = gumbel_noise().data();
  std::uint32_t hubs_ = layout_.hubs();
  Round round_;
  float slope_;
  Random random_;
  Replica replica_;
  std::vector<PerPart<std::int8_t>> narrow_;
  std::vector<PerPart<std::int32_t>> wide_;
  std::vector<std::uint8_t> skips_;                       ///< The sweeps that each node will skip.
  std::array<PerPart<std::int8_t>, width> narrow_own_{};  ///< Per home, what a node adds to a row.
  std::array<PerPart<std::int32_t>, width> wide_own_{};
  std::array<std::int32_t, width> loads_{};
  std::array<std::int32_t, width> closed_{};
  std::array<float, width> pressures_{};
  std::array<float, width> windows_{};
  std::vector<Task> tasks_;
};

// Templates cannot be cloned, so the hot loops are entered through these.
SEEDJUDGE_VECTORIZED_WHOLE void sweep_over(Chain<small_width>& chain, float temperature) { chain.sweep(temperature); }
SEEDJUDGE_VECTORIZED_WHOLE void sweep_over(Chain<max_width>& chain, float temperature) { chain.sweep(temperature); }
SEEDJUDGE_VECTORIZED_WHOLE void decide_on(Chain<small_width>& chain, const Step& step, std::size_t task) {
  chain.decide(step, task);
}
SEEDJUDGE_VECTORIZED_WHOLE void decide_on(Chain<max_width>& chain, const Step& step, std::size_t task) {
  chain.decide(step, task);
}

template <unsigned width>
Replica run_chain(const Layout& layout, const Batch& batch, std::size_t index, const Budget& share,
                  ThreadPool& threads) {
  constexpr std::size_t pins_per_stage = 1 << 22;
  Chain<width> chain{layout, batch, index};
  Cooling cooling{batch.round, static_cast<std::uint32_t>(1 + pins_per_stage / (1 + layout.incidences.size())), share,
                  batch.budget};
  while (const auto stage = cooling.next()) {
    if (batch.round.is_stepped)
      chain.sweep_in_steps(*stage, threads);
    else
      for (std::uint32_t sweep = 0; sweep < stage->sweeps; ++sweep) sweep_over(chain, stage->temperature(sweep));
  }
  return std::move(chain).finish();
}

class CpuEngine final : public Engine {
 public:
  CpuEngine(const Layout& layout, ThreadPool& threads) : layout_{layout}, threads_{threads} {}

  std::vector<Replica> run(const Batch& batch) override {
    std::mutex mutex;
    std::map<std::pair<double, std::size_t>, Replica> best;
    batch.budget.share({threads_}, batch.round.replicas, [&](std::size_t index, const Budget& share) {
      if (index > 0 && batch.budget.is_spent()) return;
      const auto run = layout_.problem.rules.parts <= small_width ? run_chain<small_width> : run_chain<max_width>;
      Replica replica = run(layout_, batch, index, share, threads_);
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
