#include <cmath>
#include <limits>

#include "challenges/hypergraph/generator/reservoir.hpp"
#include "challenges/hypergraph/generator/sample.hpp"
#include "challenges/hypergraph/generator/special_functions.hpp"
#include "challenges/hypergraph/generator/xorwow.hpp"

namespace seedjudge::hypergraph {
namespace {

std::vector<Slot> sample_edge(const Recipe& recipe, std::uint32_t size, Xorwow stream,
                              std::span<const float> inverse_weights) {
  const ModelMath math;
  const NodeRange group = recipe.nodes_of(recipe.choose_group(math, size, stream));

  std::vector<Slot> slots(size);
  Reservoir reservoir{slots.data(), size};
  float reach = std::numeric_limits<float>::infinity();
  for (NodeId node = group.first; node < group.first + group.count; ++node) {
    const std::uint32_t draw = stream();
    // The key is about u^(1/weight), and -ln(u) >= 1 - u. The margins cover the errors of lg2 and ex2.
    if ((1 - to_uniform(draw)) * inverse_weights[node] > reach) [[likely]]
      continue;
    reservoir.offer({key_of(math, draw, inverse_weights[node]), node});
    reach = -std::log(reservoir.key_to_beat()) * 1.0001F + 2e-6F;
  }
  return slots;
}

}  // namespace

Sample sample_reference(const Recipe& recipe, Progress& progress) {
  const ModelMath math;
  Sample sample;
  std::vector<float> inverse_weights;
  for (Xorwow& stream : Xorwow::streams(recipe.weight_seed, recipe.size)) {
    sample.node_weights.push_back(recipe.node_weight(math, stream()));
    inverse_weights.push_back(math.rcp(static_cast<float>(sample.node_weights.back())));
  }

  std::vector<Xorwow> size_streams = Xorwow::streams(recipe.size_seed, recipe.size);
  const std::vector<Xorwow> pin_streams = Xorwow::streams(recipe.pin_seed, recipe.size);
  for (EdgeId edge = 0; edge < recipe.size; ++edge) {
    const std::uint32_t size = recipe.edge_size(math, size_streams[edge]());
    for (const Slot& slot : sample_edge(recipe, size, pin_streams[edge], inverse_weights))
      sample.pins.ids.push_back(slot.node);
    sample.pins.end_list();
    progress.update(sampling_activity, (edge + 1.0) / recipe.size);
  }
  return sample;
}

}  // namespace seedjudge::hypergraph
