#pragma once

#include <optional>

#include "challenges/census/solution.hpp"
#include "common/context.hpp"

// A simple and slow reference solver, which tests compare with. Its colouring search shares no code with the tuned one.
namespace seedjudge::census {

/// Lists the 4-cycles, and colours by backtracking DSATUR.
std::optional<Colouring> colour_plainly(const Graph& graph, int colours, Progress& progress = Progress::silent());

/// Decides every rank of a sweep on its own, and grows classes level by level with every possible new vertex.
Solution solve_plainly(const Instance& instance, const Context& context);

}  // namespace seedjudge::census
