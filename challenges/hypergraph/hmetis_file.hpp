#pragma once

#include <filesystem>

#include "challenges/hypergraph/hypergraph.hpp"
#include "common/text_reader.hpp"

namespace seedjudge::hypergraph {

/// Throws InputError. Memory follows what the file holds, not what its header promises.
Hypergraph read_hmetis(const TextReader& text);

/// Writes edge or node weights only if one of them is not 1, or a node has several.
void write_hmetis(const Hypergraph& graph, const std::filesystem::path& file);

}  // namespace seedjudge::hypergraph
