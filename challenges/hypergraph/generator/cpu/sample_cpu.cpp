#include <atomic>
#include <bit>
#include <limits>

#include "challenges/hypergraph/generator/batches.hpp"
#include "challenges/hypergraph/generator/cpu/lane_scan.hpp"
#include "challenges/hypergraph/generator/reservoir.hpp"
#include "challenges/hypergraph/generator/sample.hpp"
#include "challenges/hypergraph/generator/special_functions.hpp"

namespace seedjudge::hypergraph {
namespace {

// Most nodes that enter a reservoir are evicted later. So the first pass guesses a threshold key (the `bar`) that
// slightly more nodes than the edge needs will exceed, and skips nodes that cannot reach it. The result is final unless
// the threshold was too high, or the weakest pin ties with a rejected node, in which case the order of evictions
// matters. A second pass repeats those edges without a threshold.
enum class Pass { guess, replay };

// The sampling state of one edge while it scans the nodes of its group.
class EdgeDraw {
 public:
  EdgeDraw() = default;
  EdgeDraw(Slot* slots, std::uint32_t size, float bar) : reservoir_{slots, size}, bar_{bar} {}

  [[nodiscard]] std::uint32_t reach() const { return reach_of(std::max(bar_, reservoir_.key_to_beat())); }

  void offer(Slot entry) {
    best_loser_ = std::max(best_loser_, std::min(entry.key, reservoir_.key_to_beat()));
    reservoir_.offer(entry);
  }

  [[nodiscard]] bool has_clear_winners() const { return reservoir_.key_to_beat() > std::max(bar_, best_loser_); }

 private:
  Reservoir reservoir_;
  float bar_ = 0;
  float best_loser_ = 0;
};

class CpuSampler {
 public:
  CpuSampler(const Recipe& recipe, const Context& context, const LaneScan& scan)
      : recipe_{recipe}, context_{context}, scan_{scan} {}

  Sample run() && {
    std::vector<PendingEdge> edges = prepare();
    sample_.pins = {.offsets = pin_offsets(edges)};
    sample_.pins.ids.resize(sample_.pins.offsets.back());
    settled_.resize(edges.size());
    draw_pins(edges, Pass::guess);
    std::erase_if(edges, [this](const PendingEdge& edge) { return settled_[edge.id]; });
    draw_pins(edges, Pass::replay);
    return std::move(sample_);
  }

 private:
  std::vector<PendingEdge> prepare() {
    std::vector<Xorwow> size_streams;
    context_.threads.run(3, [&](std::size_t task) {
      if (task == 0) weigh_nodes();
      if (task == 1) size_streams = Xorwow::streams(recipe_.size_seed, recipe_.size);
      if (task == 2) pin_streams_ = Xorwow::streams(recipe_.pin_seed, recipe_.size);
    });
    std::vector<PendingEdge> edges(recipe_.size);
    context_.threads.run_ranges(recipe_.size, /*grain=*/4096, [&](std::size_t begin, std::size_t end) {
      for (EdgeId edge = begin; edge < end; ++edge) {
        const std::uint32_t size = recipe_.edge_size(math_, size_streams[edge]());
        edges[edge] = {edge, recipe_.choose_group(math_, size, pin_streams_[edge]), size};
      }
    });
    inverted_counters_.resize(recipe_.size + chunk_nodes);
    std::uint32_t counter = pin_streams_.front().counter;
    for (std::uint32_t& inverted : inverted_counters_) inverted = ~(counter += Xorwow::counter_step);
    return edges;
  }

  void weigh_nodes() {
    // A heavy node can exceed the threshold only once, so counting its full weight would set the threshold too high.
    constexpr std::uint32_t weight_cap = 64;
    for (Xorwow& stream : Xorwow::streams(recipe_.weight_seed, recipe_.size)) {
      const std::uint32_t weight = recipe_.node_weight(math_, stream());
      sample_.node_weights.push_back(weight);
      shifts_.push_back(shift_of(weight));
      inverse_weights_.push_back(math_.rcp(static_cast<float>(weight)));
      capped_weight_before_.push_back(capped_weight_before_.back() + std::min(weight, weight_cap));
    }
    shifts_.resize(recipe_.size + chunk_nodes);
  }

  // About W * (1 - k) of the nodes of a group of weight W have keys above k.
  [[nodiscard]] float guess_bar(NodeRange nodes, std::uint32_t size) const {
    const std::uint32_t weight = capped_weight_before_[nodes.first + nodes.count] - capped_weight_before_[nodes.first];
    const float nodes_to_clear_it = 1.25F * static_cast<float>(size) + 6;
    return 1 - nodes_to_clear_it / static_cast<float>(weight);
  }

  void draw_pins(std::span<const PendingEdge> edges, Pass pass) {
    const BatchPlan plan = plan_batches(recipe_, edges, scan_.lanes, std::numeric_limits<std::uint32_t>::max());
    double total_work = 0;
    for (const Batch& batch : plan.batches) total_work += batch.nodes.count;
    std::atomic<std::uint64_t> work_done = 0;
    context_.threads.run(plan.batches.size(), [&](std::size_t index) {
      const Batch& batch = plan.batches[index];
      draw_batch(batch, std::span{plan.edges}.subspan(batch.first_edge, batch.edge_count), pass);
      context_.progress.update(pass == Pass::guess ? sampling_activity : "settling ties",
                               static_cast<double>(work_done += batch.nodes.count) / total_work);
    });
  }

  void draw_batch(const Batch& batch, std::span<const PendingEdge> edges, Pass pass) {
    std::vector<Slot> slots(batch.pin_count);
    std::array<EdgeDraw, max_lanes> draws;
    Lanes lanes{};
    for (std::uint32_t lane = 0, used = 0; lane < edges.size(); used += edges[lane++].size) {
      const PendingEdge& edge = edges[lane];
      draws[lane] = {&slots[used], edge.size, pass == Pass::guess ? guess_bar(batch.nodes, edge.size) : 0};
      lanes.set_stream(lane, pin_streams_[edge.id]);
      lanes.reach[lane] = draws[lane].reach();
    }

    walk_group(batch.nodes, lanes, std::span{draws}.first(edges.size()));

    const Slot* slot = slots.data();
    for (std::uint32_t lane = 0; lane < edges.size(); ++lane) {
      const PendingEdge& edge = edges[lane];
      settled_[edge.id] = draws[lane].has_clear_winners();
      NodeId* pins = &sample_.pins.ids[sample_.pins.offsets[edge.id]];
      for (std::uint32_t pin = 0; pin < edge.size; ++pin) pins[pin] = slot++->node;
    }
  }

  void walk_group(NodeRange nodes, Lanes& lanes, std::span<EdgeDraw> draws) const {
    const GroupView group{&shifts_[nodes.first], inverted_counters_.data(), nodes.count};
    for (std::uint32_t first = 0; (first = scan_.next_hit(lanes, group, first)) < group.size; first += chunk_nodes) {
      std::uint32_t lanes_hit = 0;
      for (std::uint32_t lane = 0; lane < draws.size(); ++lane) lanes_hit |= (lanes.hits[lane] != 0) << lane;
      for (; lanes_hit != 0; lanes_hit &= lanes_hit - 1) {
        const int lane = std::countr_zero(lanes_hit);
        for (std::uint32_t hits = lanes.hits[lane] & nodes_before(group.size, first); hits != 0; hits &= hits - 1) {
          const int i = std::countr_zero(hits);
          const NodeId node = nodes.first + first + i;
          draws[lane].offer({key_of(math_, ~lanes.gaps[i][lane], inverse_weights_[node]), node});
        }
        lanes.reach[lane] = draws[lane].reach();
      }
    }
  }

  const Recipe& recipe_;
  const Context& context_;
  LaneScan scan_;
  ModelMath math_;
  std::vector<std::uint32_t> shifts_;
  std::vector<float> inverse_weights_;
  std::vector<std::uint32_t> capped_weight_before_{0};
  std::vector<Xorwow> pin_streams_;
  std::vector<std::uint32_t> inverted_counters_;
  std::vector<std::uint8_t> settled_;
  Sample sample_;
};

}  // namespace

Sample sample_on_cpu(const Recipe& recipe, const Context& context, const LaneScan& scan) {
  return CpuSampler{recipe, context, scan}.run();
}

}  // namespace seedjudge::hypergraph
