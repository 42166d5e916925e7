#include "challenges/hypergraph/generator/generator.hpp"

#include "challenges/hypergraph/generator/sample.hpp"
#include "common/error.hpp"
#include "common/text.hpp"

namespace seedjudge::hypergraph {

SeededHypergraph generate_seeded(const Seed& seed, EdgeId edges, const Context& context) {
  if (edges < min_seeded_edges || edges > max_seeded_edges)
    throw InputError{
        concat("a seeded hypergraph has ", min_seeded_edges, " to ", max_seeded_edges, " edges, not ", edges)};
  const Recipe recipe{seed, edges};
  return finish_instance(recipe, sample_reference(recipe, context.progress).pins, context.threads);
}

}  // namespace seedjudge::hypergraph
