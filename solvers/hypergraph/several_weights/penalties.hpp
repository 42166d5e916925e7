#pragma once

#include <vector>

#include "common/random.hpp"
#include "solvers/hypergraph/several_weights/demands.hpp"

namespace seedjudge::hypergraph {

/// The parts' loads, and what missing their limits is made to cost. Each limit has a price of its own, which rises
/// while it is missed. So a part sheds the kind of weight that it has too much of, even into a neighbour that is full
/// and must pass it on.
class Penalties {
 public:
  /// `move_cost` is the scale of the prices.
  Penalties(const Demands& demands, const Partition& partition, double move_cost)
      : demands_{demands}, move_cost_{move_cost}, of_part_(demands.parts()) {
    const std::vector<double> loads = demands.loads(partition, demands.parts());
    const std::vector<double> typical = demands.typical_weights();
    for (std::size_t at = 0; at < loads.size(); ++at)
      gauges_.push_back({demands.limits[at], loads[at], 1 / typical[at % demands.kinds], first_price * move_cost});
    survey();
  }

  [[nodiscard]] bool is_strained(PartId part) const { return of_part_[part] > 0; }
  [[nodiscard]] double for_leaving(NodeId node, PartId part) const { return with(node, part, -1) - of_part_[part]; }
  [[nodiscard]] double for_joining(NodeId node, PartId part) const { return with(node, part, 1) - of_part_[part]; }
  /// The parts that were too light when the prices last changed.
  [[nodiscard]] std::span<const PartId> starved() const { return starved_; }
  /// By how many typical nodes the limits are missed in all.
  [[nodiscard]] double excess() const {
    double sum = 0;
    for (const Gauge& gauge : gauges_) sum += gauge.excess(0);
    return sum;
  }

  void move(NodeId node, PartId from, PartId to) {
    for (std::size_t kind = 0; kind < demands_.kinds; ++kind) {
      gauges_[from * demands_.kinds + kind].load -= demands_.weights_of(node)[kind];
      gauges_[to * demands_.kinds + kind].load += demands_.weights_of(node)[kind];
    }
    for (const PartId part : {from, to}) of_part_[part] = with(node, part, 0);
  }

  /// Raises the prices of the limits that are missed, by uneven steps that keep a search from going in circles.
  /// The others are multiplied by `decay`.
  void reprice(double decay, Random& random) {
    for (Gauge& gauge : gauges_) {
      const double factor = gauge.excess(0) > 0 ? 1 + steepest_rise * random.below(256) / 256 : decay;
      gauge.price = std::clamp(factor * gauge.price, lowest_price * move_cost_, highest_price * move_cost_);
    }
    survey();
  }

 private:
  // Prices are for missing a limit by one typical node, in typical moves.
  static constexpr double first_price = 0.3;
  static constexpr double lowest_price = 0.02;
  /// Higher ones scatter the nodes where limits are too tight for single moves to meet.
  static constexpr double highest_price = 15;
  static constexpr double steepest_rise = 0.4;
  /// Of a penalty's quadratic term, which keeps a part from running away while its price catches up.
  static constexpr double stiffness = 0.25;

  struct Gauge {
    Demands::Range limits;
    double load;
    double per_weight;
    double price;

    [[nodiscard]] double excess(double added) const { return per_weight * limits.excess(load + added); }
  };

  /// The part's penalty, were the node added to it so many times.
  [[nodiscard]] double with(NodeId node, PartId part, double times) const {
    const Gauge* gauge = &gauges_[part * demands_.kinds];
    double sum = 0;
    for (const double weight : demands_.weights_of(node)) {
      const double excess = gauge->excess(times * weight);
      sum += gauge++->price * excess * (1 + stiffness * excess);
    }
    return sum;
  }

  void survey() {
    starved_.clear();
    for (PartId part = 0; part < of_part_.size(); ++part) {
      of_part_[part] = with(0, part, 0);
      if (std::ranges::any_of(std::span{gauges_}.subspan(part * demands_.kinds, demands_.kinds),
                              [](const Gauge& gauge) { return gauge.load < gauge.limits.least; }))
        starved_.push_back(part);
    }
  }

  const Demands& demands_;
  double move_cost_;
  std::vector<Gauge> gauges_;  ///< By part, and then by kind.
  std::vector<double> of_part_;
  std::vector<PartId> starved_;
};

}  // namespace seedjudge::hypergraph
