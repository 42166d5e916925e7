#pragma once

#include <span>
#include <string>

#include "challenges/census/graphs/graph.hpp"

namespace seedjudge::census {

/// An SVG picture of the first few witnesses. Each edge carries its colour's number, so the hues need not be told
/// apart.
std::string draw_witnesses(std::span<const ColouredGraph> witnesses);

}  // namespace seedjudge::census
