#pragma once

#include <span>
#include <string>

#include "challenges/census/graphs/graph.hpp"

namespace seedjudge::census {

/// Draws the first few witnesses as SVG. Each edge is labelled with its colour's number, for readers who cannot tell
/// the hues apart.
std::string draw_witnesses(std::span<const ColouredGraph> witnesses);

}  // namespace seedjudge::census
