#include "tests/generator/golden.hpp"

namespace seedjudge::hypergraph {
namespace {

TEST(ReferenceGenerator, MatchesTigUpTo20000Edges) {
  expect_golden(20'000, [](const Recipe& recipe) { return sample_reference(recipe, Progress::silent()); });
}

}  // namespace
}  // namespace seedjudge::hypergraph
