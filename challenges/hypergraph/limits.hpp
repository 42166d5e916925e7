#pragma once

#include "challenges/hypergraph/hypergraph.hpp"

// The size limits of a hypergraph that comes from a file or from arrays.
namespace seedjudge::hypergraph {

inline constexpr NodeId max_nodes = 50'000'000;
inline constexpr EdgeId max_edges = 200'000'000;
inline constexpr std::size_t max_pins = 2'000'000'000;
inline constexpr WeightKind max_weight_kinds = 64;
/// Bounds each weight, the total node weight and the largest possible km1, so that all are exact in JSON.
inline constexpr Weight max_weight = (Weight{1} << 53) - 1;

}  // namespace seedjudge::hypergraph
