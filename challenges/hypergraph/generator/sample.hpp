#pragma once

#include <cstdint>
#include <string_view>
#include <vector>

#include "challenges/hypergraph/generator/generator.hpp"
#include "challenges/hypergraph/generator/recipe.hpp"

namespace seedjudge::hypergraph {

/// The outcome of the quadratic part of the work, which each form of the generator does in its own way.
struct Sample {
  std::vector<std::uint32_t> node_weights;
  IdLists pins;  ///< In the order of the reservoir's slots, and with nodes not yet shuffled.

  bool operator==(const Sample&) const = default;
};

inline constexpr std::string_view sampling_activity = "generating";

/// The definition, an edge and a draw at a time.
Sample sample_reference(const Recipe& recipe, Progress& progress);

/// Finds the baseline, drops the nodes that no edge chose and shuffles the rest.
SeededHypergraph finish_instance(const Recipe& recipe, const IdLists& sampled_pins, ThreadPool& threads);

}  // namespace seedjudge::hypergraph
