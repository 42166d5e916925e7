#pragma once

#include "challenges/hypergraph/hypergraph.hpp"
#include "common/text_reader.hpp"

namespace seedjudge::hypergraph {

/// Reads a METIS graph as a hypergraph whose edges have two pins, in ascending order of their pins. Throws InputError,
/// also if the graph is not symmetric.
Hypergraph read_metis(const TextReader& text);

/// Whether the text would be a METIS graph if that format counted nodes from 0.
bool counts_from_zero_as_metis(const TextReader& text);

/// Whether it would be a METIS graph if each neighbour that is listed twice counted once.
bool is_metis_without_repeats(const TextReader& text);

}  // namespace seedjudge::hypergraph
