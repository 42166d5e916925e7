#pragma once

#include <cmath>
#include <span>
#include <vector>

#include "common/random.hpp"
#include "solvers/budget.hpp"
#include "solvers/hypergraph/problem.hpp"

// The parts of a partitioner. Each works on host data, so any of them can be replaced alone, and CPU and GPU phases
// mix freely. Several threads may call one phase at once. Equal arguments must give equal results unless the budget
// is timed.
namespace seedjudge::hypergraph {

/// A partition under way. It keeps fixed nodes in their parts, but may still be a little out of balance.
struct Candidate {
  Partition parts;
  /// Per part, the cost that room for one more unit of weight would save. Empty if not known yet.
  std::vector<float> prices;
  /// The cost, plus an estimate of what restoring the balance would add.
  double score = 0;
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
  [[nodiscard]] virtual Population partition(const Problem& problem, std::uint64_t seed, Budget budget) const = 0;
};

/// One spell of refinement: `replicas` copies are made of the candidates in turn, and the best `survivors` go on.
struct Round {
  std::uint32_t replicas = 1;
  std::uint32_t survivors = 1;
  std::uint32_t sweeps = 0;
  /// The first and last temperatures, in units of a typical move's cost.
  float hot = 0;
  float cold = 0;
  /// How steeply a part's price rises with its overload.
  float stiffness = 0;
  /// In units of temperature, against parts that a node has no edge to. It keeps nodes of low degree from
  /// evaporating into them, which lets a circuit's boundaries be annealed hotter.
  float stranger_handicap = 0;
  /// The same for nodes of degree 1. Below zero it keeps them astray, so that they do not tie their neighbours down.
  float leaf_handicap = 0;
  /// Nodes of very high degree cost most and seldom move, so they may be visited in one sweep of this many.
  std::uint32_t hub_period = 1;
  /// The most sweeps that any other node may be left out of, while it is far from moving.
  std::uint8_t longest_nap = 0;
  /// Where nodes move many at once, the steps that make a sweep. Fewer are faster, but more moves get in each
  /// other's way, which acts like heat.
  std::uint32_t steps = 8;

  [[nodiscard]] SEEDJUDGE_HOST_DEVICE float handicap(std::uint32_t degree) const {
    return degree == 1 ? leaf_handicap : stranger_handicap;
  }
  /// A rough measure, for sharing out time: replicas run partly side by side.
  [[nodiscard]] double work() const { return 1 + sweeps * std::sqrt(replicas); }
};

inline double work_of(std::span<const Round> rounds) {
  double work = 0;
  for (const Round& round : rounds) work += round.work();
  return work;
}

class Refiner {
 public:
  virtual ~Refiner() = default;
  /// Runs the rounds in order. An empty population stands for random partitions.
  [[nodiscard]] virtual Population refine(const Problem& problem, Population population, std::span<const Round> rounds,
                                          std::uint64_t seed, Budget budget) const = 0;
};

struct Phases {
  const Coarsener& coarsener;
  const InitialPartitioner& initial;
  const Refiner& refiner;
};

}  // namespace seedjudge::hypergraph
