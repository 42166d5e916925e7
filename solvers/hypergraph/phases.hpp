#pragma once

#include <memory>
#include <span>
#include <vector>

#include "common/random.hpp"
#include "solvers/budget.hpp"
#include "solvers/hypergraph/partition_state.hpp"

// The parts of a partitioner. Each works on host data, so any of them can be replaced alone, and CPU and GPU phases
// mix freely. Several threads may call one phase at once. Equal arguments must give equal results unless the budget
// is timed.
namespace seedjudge::hypergraph {

/// A partition under way. It keeps fixed nodes in their parts, but may still be a little out of balance.
struct Candidate {
  Partition parts;
  /// Per part, the cost that room for one more unit of weight would save. Empty if not known yet.
  std::vector<float> prices;
  /// The cost. An annealer adds an estimate of what restoring the balance would cost.
  double score = 0;
  /// As `PartitionState::excess`, if the score is exact.
  Weight excess = 0;
  /// Whether the score and the excess were counted, under the rules of the level at hand.
  bool is_exact = false;

  /// Lower is better.
  [[nodiscard]] std::pair<Weight, double> rank() const { return {excess, score}; }
  void take_from(const PartitionState& state) {
    parts = state.partition();
    score = static_cast<double>(state.cost());
    excess = state.excess();
    is_exact = true;
  }
};
/// Best first.
using Population = std::vector<Candidate>;

/// How a node rates a neighbouring cluster. No one way suits all hypergraphs, so searches mix them.
enum class Affinity {
  near,  ///< Shared edges count by 1 / pins, against the root of the cluster's weight.
  wide,  ///< Shared edges count by the root of 1 / pins, against the cluster's weight.
};

struct ClusterLimits {
  Affinity affinity = Affinity::wide;
  Weight max_weight = 0;
  /// Clustering stops once it is down to about this many.
  NodeId enough = 0;
  /// Only nodes of one kind may be merged.
  std::span<const std::uint64_t> kinds;
};

struct Contraction {
  Hypergraph graph;                ///< Without single-pin edges, and with equal edges merged.
  std::vector<NodeId> cluster_of;  ///< Per node of the finer hypergraph.
};

class Coarsener {
 public:
  virtual ~Coarsener() = default;
  [[nodiscard]] virtual Contraction coarsen(const Hypergraph& graph, const ClusterLimits& limits,
                                            std::uint64_t seed) const = 0;
};

class InitialPartitioner {
 public:
  virtual ~InitialPartitioner() = default;
  /// At least one candidate, in any order. They need only be roughly balanced.
  /// The search ends no worse than those that are exact.
  [[nodiscard]] virtual Population partition(const Problem& problem, std::uint64_t seed, Budget budget) const = 0;
};

class Refiner {
 public:
  virtual ~Refiner() = default;
  /// At least one candidate. They may be worse than those given, or out of balance: the search sees to both.
  [[nodiscard]] virtual Population refine(const Problem& problem, Population population, std::uint64_t seed,
                                          Budget budget) const = 0;
  /// A rough guess at the time that this takes for one candidate on one thread, for sharing out a time limit.
  [[nodiscard]] virtual Seconds duration(const Problem& problem) const = 0;
};
/// They run in this order.
using Refiners = std::vector<std::shared_ptr<const Refiner>>;

struct Phases {
  const Coarsener& coarsener;
  const InitialPartitioner& initial;
};

}  // namespace seedjudge::hypergraph
