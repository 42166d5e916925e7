#pragma once

#include <filesystem>

#include "challenges/hypergraph/hypergraph.hpp"

namespace seedjudge::hypergraph {

/// Reads a METIS graph as a hypergraph whose edges have two pins, in ascending order of their pins. Throws InputError,
/// also if the graph is not symmetric.
Hypergraph read_metis(const std::filesystem::path& file);

}  // namespace seedjudge::hypergraph
