#include "challenges/hypergraph/generator/generator.hpp"

#include "challenges/hypergraph/generator/lane_scan.hpp"
#include "challenges/hypergraph/generator/sample.hpp"
#include "common/error.hpp"
#include "common/text/format.hpp"

namespace seedjudge::hypergraph {
namespace {

Sample sample_on_device(const Recipe& recipe, const Context& context) {
  if (context.device == Device::gpu) {
    if (const auto why = why_no_gpu())
      throw MachineError{ErrorCode::no_gpu, formatted("cannot generate on a GPU: {}", *why)};
    if constexpr (SEEDJUDGE_HAS_CUDA) return sample_on_gpu(recipe, context.progress, hardware_checksums());
  }
  return sample_on_cpu(recipe, context, available_lane_scans().front());
}

}  // namespace

SeededHypergraph generate_seeded(const Seed& seed, EdgeId edges, const Context& context) {
  if (edges < min_seeded_edges || edges > max_seeded_edges)
    throw InputError{ErrorCode::out_of_range, formatted("a seeded hypergraph has {} to {} edges, not {}",
                                                        min_seeded_edges, max_seeded_edges, edges)};
  const Recipe recipe{seed, edges};
  return finish_instance(recipe, sample_on_device(recipe, context).pins, context.threads);
}

}  // namespace seedjudge::hypergraph
