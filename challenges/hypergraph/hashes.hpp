#pragma once

#include "challenges/hypergraph/instance.hpp"
#include "common/hashing/sha256.hpp"

// docs/hypergraph.md gives the encodings. A change to one needs a new version in its prefix.
namespace seedjudge::hypergraph {

Digest hash_hypergraph(const Hypergraph& graph);
Digest hash_instance(const Digest& hypergraph_hash, const Rules& rules);
Digest hash_partition(const Partition& partition);

}  // namespace seedjudge::hypergraph
