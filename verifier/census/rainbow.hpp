#pragma once

#include <optional>
#include <span>

#include "challenges/census/graphs/graph.hpp"
#include "challenges/verdict.hpp"

// Checks of certificates, straight from the definition. They share no code with the decision procedure.
namespace seedjudge::census {

/// Why this is no colouring with n colours in which every 4-cycle is rainbow. The message continues "the witness ...".
std::optional<Rejection> find_colouring_fault(const Graph& graph, std::span<const std::uint8_t> colours);

/// Why these are not more than n edges of the graph of which every two lie on a 4-cycle.
std::optional<Rejection> find_clique_fault(const Graph& graph, std::span<const Edge> clique);

}  // namespace seedjudge::census
