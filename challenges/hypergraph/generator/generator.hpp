#pragma once

#include "challenges/hypergraph/instance.hpp"
#include "common/context.hpp"
#include "common/seed.hpp"

namespace seedjudge::hypergraph {

inline constexpr PartId seeded_parts = 64;
inline constexpr EdgeId min_seeded_edges = 128;
/// The work grows with the square of the size.
inline constexpr EdgeId max_seeded_edges = 1'000'000;

struct SeededHypergraph {
  Hypergraph graph;
  Partition baseline_partition;  ///< Only the judge uses this. Solvers never see it.

  [[nodiscard]] Weight baseline_km1() const;
};

/// TIG's instance for a seed, on the context's device. Every device and thread count gives the same bytes.
SeededHypergraph generate_seeded(const Seed& seed, EdgeId edges, const Context& context);

}  // namespace seedjudge::hypergraph
