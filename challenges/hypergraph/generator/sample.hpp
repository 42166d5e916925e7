#pragma once

#include <cstdint>
#include <string_view>
#include <vector>

#include "challenges/hypergraph/generator/generator.hpp"
#include "challenges/hypergraph/generator/gpu/gpu_check.hpp"
#include "challenges/hypergraph/generator/recipe.hpp"

namespace seedjudge::hypergraph {

struct LaneScan;

/// The result of sampling, which takes quadratic time and has a reference, a CPU and a GPU implementation.
struct Sample {
  std::vector<std::uint32_t> node_weights;
  IdLists pins;  ///< In no set order within an edge, and with nodes not yet shuffled.
};

inline constexpr std::string_view sampling_activity = "generating";

/// The reference implementation, which processes one edge and one draw at a time.
Sample sample_reference(const Recipe& recipe, Progress& progress);

/// Gives the same pins as the reference. Each thread processes a batch of edges, one in each SIMD lane.
Sample sample_on_cpu(const Recipe& recipe, const Context& context, const LaneScan& scan);

/// Gives the same pins as the reference, with one batch of edges per warp. If the checksums in `hardware` show that the
/// GPU's approximate instructions differ from `ModelMath`, it warns and emulates them. It exists only in CUDA builds.
Sample sample_on_gpu(const Recipe& recipe, Progress& progress, const Checksums& hardware);

/// Finds the baseline, drops the nodes that no edge chose and shuffles the rest.
SeededHypergraph finish_instance(const Recipe& recipe, const IdLists& sampled_pins, ThreadPool& threads);

}  // namespace seedjudge::hypergraph
