#pragma once

#include <cstdint>
#include <string_view>
#include <vector>

#include "challenges/hypergraph/generator/generator.hpp"
#include "challenges/hypergraph/generator/gpu/gpu_check.hpp"
#include "challenges/hypergraph/generator/recipe.hpp"

namespace seedjudge::hypergraph {

struct LaneScan;

/// The outcome of the quadratic part of the work, which each form of the generator does in its own way.
struct Sample {
  std::vector<std::uint32_t> node_weights;
  IdLists pins;  ///< In no set order within an edge, and with nodes not yet shuffled.
};

inline constexpr std::string_view sampling_activity = "generating";

/// The definition, an edge and a draw at a time.
Sample sample_reference(const Recipe& recipe, Progress& progress);

/// The same pins, from a batch of edges per vector and a vector per thread.
Sample sample_on_cpu(const Recipe& recipe, const Context& context, const LaneScan& scan);

/// The same pins, from a batch of edges per warp. Unless `hardware` shows that the GPU's approximate instructions
/// match the model, it warns and uses the model. Only in builds with CUDA.
Sample sample_on_gpu(const Recipe& recipe, Progress& progress, const Checksums& hardware);

/// Finds the baseline, drops the nodes that no edge chose and shuffles the rest.
SeededHypergraph finish_instance(const Recipe& recipe, const IdLists& sampled_pins, ThreadPool& threads);

}  // namespace seedjudge::hypergraph
