#pragma once

#include "challenges/hypergraph/hypergraph.hpp"
#include "common/text_reader.hpp"

namespace seedjudge::hypergraph {

/// Reads a hypergraph in PaToH's format, which calls nodes cells and edges nets. Throws InputError.
Hypergraph read_patoh(TextReader text);

}  // namespace seedjudge::hypergraph
