#pragma once

#include <optional>
#include <span>

#include "challenges/census/graphs/graph.hpp"
#include "challenges/verdict.hpp"

// These functions check certificates directly against the definition, and share no code with the search.
namespace seedjudge::census {

/// Rejects `colours` unless it is an edge colouring with n colours in which every 4-cycle has four different colours.
/// The message has no subject, so that the caller can prefix one.
std::optional<Rejection> find_colouring_fault(const Graph& graph, std::span<const std::uint8_t> colours);

/// Rejects `clique` unless it has more than n edges of the graph, and every two of them lie on a common 4-cycle.
std::optional<Rejection> find_clique_fault(const Graph& graph, std::span<const Edge> clique);

}  // namespace seedjudge::census
