#pragma once

#include <array>
#include <memory>
#include <span>
#include <vector>

#include "solvers/budget.hpp"
#include "solvers/hypergraph/anneal/heat_bath.hpp"
#include "solvers/hypergraph/anneal/layout.hpp"
#include "solvers/hypergraph/anneal/round.hpp"

namespace seedjudge::hypergraph::anneal {

/// In a parent, a node for which each replica draws a random part.
inline constexpr std::uint8_t any_part = 0xff;

/// A candidate in the order and the units of a layout.
struct Replica {
  std::vector<std::uint8_t> parts;
  std::array<float, max_width> multipliers{};
  double score = 0;
};

/// A round in the units of a layout.
struct Batch {
  std::span<const Replica> parents;
  Round round;
  float slope;  ///< Of every part's `Pricing`.
  std::uint64_t seed;
  Budget budget;
};

/// Runs the replicas of one layout, on some device.
class Engine {
 public:
  virtual ~Engine() = default;
  /// The survivors, best first.
  virtual std::vector<Replica> run(const Batch& batch) = 0;
};

/// The threads share out the replicas, and in a stepped round also the nodes of each.
std::unique_ptr<Engine> make_cpu_engine(const Layout& layout, ThreadPool& threads);

/// Many nodes of a replica move at once. Replicas run in as many turns as it takes to keep their counts within
/// `memory` bytes; the result is the same.
std::unique_ptr<Engine> make_gpu_engine(const Layout& layout, std::size_t memory);

}  // namespace seedjudge::hypergraph::anneal
